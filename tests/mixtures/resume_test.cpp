// Mixtures that are stopped and resumed, again and again, against runs that never were.
#include "dem/io/checkpoint/identity.hpp"
#include "dem/run/read_given.hpp"
#include "tests/mixtures/mixed_beds.hpp"
#include "tests/safety/memory_store.hpp"

namespace grainpack::test {
namespace {

class ResumedMixtures : public Mixes {
 protected:
  Job job_of(const std::string& text) const {
    return read_job_with_beds(settings_of(text), Feedback().warn);
  }

  void expect_as_unbroken(const std::string& text) {
    SCOPED_TRACE(text);
    const Job job = job_of(text);
    const Packing whole = generate(job, exec()).packing;
    MemoryStore store;
    std::optional<Generated> pieced;
    for (int piece = 0; !pieced; ++piece) pieced = go_on(job, exec(), store, 1 + piece * piece / 4);
    EXPECT_FALSE(store.bytes.empty());
    EXPECT_TRUE(pieced->packing.grains == whole.grains);
    EXPECT_TRUE(pieced->packing.tractions == whole.tractions);
    EXPECT_EQ(pieced->packing.species, whole.species);
  }
};
RUN_ON_EVERY_BACKEND(ResumedMixtures);

TEST_P(ResumedMixtures, EndAsIfTheyHadNeverStopped) {
  const std::string layers = ";[[layers]];height = 6;porosity = 0.405;[[layers]];height = 6";
  expect_as_unbroken(
      "box = [10, 10, 12];periodic = 'xy';porosity = 0.48;obstacle = 'sphere:3,4,4,6'" +
      sand_and_rubber + layers);
  expect_as_unbroken("state = 'stressed';stress = 2e4;count = 100" + sand_and_rubber);
  expect_as_unbroken(
      "state = 'settled';unit = 'mm';young = 1e6;friction = 0.5;sizes = 'uniform:0.9,1.3';box = "
      "[6, 6, 'auto'];periodic = 'xy'" +
      layers);
  expect_as_unbroken("count = 60;[[species]];share = 1;[[species]];share = 1;shape = 'rod:3'");
  mix("box = [7, 7, 7];diameter = 2;porosity = 0.8;output = 'a.vtp'");
  expect_as_unbroken("start = 'a.vtp';sizes = 'loguniform:0.5,2.5';porosity = 0.5");
  expect_as_unbroken(
      "fixed = 'a.vtp';state = 'stressed';stress = 1e5;friction = 0.3;allow-scale = true;count = "
      "150");
}

TEST_P(ResumedMixtures, AreToldFromOtherJobs) {
  mix("box = [7, 7, 7];porosity = 0.9;output = 'a.vtp'");
  mix("box = [7, 7, 7];porosity = 0.9;output = 'b.vtp';seed = 2");
  std::set<JobIdentity> all;
  const std::vector<std::string> jobs{"",
                                      ";obstacle = 'sphere:2,3,3,3'",
                                      ";obstacle = 'sphere:2,3,3,4'",
                                      ";fixed = 'a.vtp'",
                                      ";fixed = 'b.vtp'",
                                      ";start = 'a.vtp';diameter = 1",
                                      ";start = 'b.vtp';diameter = 1",
                                      ";[[layers]];height = 3;[[layers]]",
                                      ";[[layers]];height = 4;[[layers]]",
                                      ";[[species]];share = 1;[[species]];share = 2",
                                      ";[[species]];share = 2;[[species]];share = 1"};
  for (const std::string& job : jobs)
    all.insert(identify(job_of("box = [7, 7, 7];porosity = 0.6" + job), GetParam()));
  EXPECT_EQ(all.size(), jobs.size());
}

}  // namespace
}  // namespace grainpack::test
