// A run that is stopped and resumed, again and again, against one that never was.
#include "tests/packing/packs.hpp"
#include "tests/safety/memory_store.hpp"

namespace grainpack {
namespace {

class Resume : public test::Packs {
 protected:
  std::optional<Generated> go_on(const std::string& line, int steps) {
    return test::go_on(read_job(test::flags(line), Feedback().warn), exec(), store, steps);
  }

  /// The serial back end stops wherever a checkpoint can be saved.
  Generated in_pieces(const std::string& line) {
    store.bytes.clear();
    store.stops_at_each_save = GetParam() == lm::Backend::serial;
    for (int piece = 0; piece < 100'000; ++piece) {
      const int steps = store.stops_at_each_save ? -1 : 1 + piece * piece;
      if (auto generated = go_on(line, steps)) return *std::move(generated);
    }
    throw std::logic_error("the run gets no further");
  }

  void expect_as_unbroken(const std::string& line) {
    SCOPED_TRACE(line);
    const Generated whole = run(line);
    const Generated pieced = in_pieces(line);
    EXPECT_FALSE(store.bytes.empty());
    EXPECT_TRUE(pieced.packing.grains == whole.packing.grains);
    EXPECT_TRUE(pieced.packing.bodies == whole.packing.bodies);
    EXPECT_TRUE(pieced.packing.tractions == whole.packing.tractions);
    EXPECT_TRUE(pieced.packing.container.bounds == whole.packing.container.bounds);
    EXPECT_EQ(pieced.packing.container.fill_height, whole.packing.container.fill_height);
    EXPECT_EQ(pieced.packing.size_scale, whole.packing.size_scale);
    EXPECT_TRUE(pieced.run.costs == whole.run.costs);
    EXPECT_EQ(pieced.run.inner_iterations, whole.run.inner_iterations);
    EXPECT_EQ(pieced.run.unbalanced_force_ratio, whole.run.unbalanced_force_ratio);
  }

  void expect_stops_in(const std::set<std::string>& stages) {
    if (GetParam() != lm::Backend::serial) return;
    EXPECT_THAT(store.stages, testing::IsSupersetOf(stages));
  }

  test::MemoryStore store;
};

TEST_P(Resume, AFreeBed) {
  expect_as_unbroken("--count 400 --sizes loguniform:1,9 --solid-fraction 0.64");
  expect_as_unbroken("--sizes uniform:1,2 --cylinder 9,8 --porosity 0.52 --gap 0.02");
  expect_as_unbroken("--sizes uniform:1,3 --box 30,30 --periodic x --porosity 0.22");
  expect_as_unbroken("--mesh " GRAINPACK_SOURCE_DIR
                     "/examples/hopper.obj --diameter 40 --porosity 0.52");
  expect_as_unbroken("--count 40 --sizes uniform:1,3 --porosity 0.45 --solver dense");
  expect_stops_in({"place", "separate"});
}

TEST_P(Resume, ADiluteBed) {
  expect_as_unbroken("--count 300 --sizes uniform:1,5 --solid-fraction 0.3");
}

TEST_P(Resume, AFreeBedAsDenseAsAJammedOne) {
  const std::string job = "--count 60 --cylinder 4,auto";
  const Packing jammed = run(job).packing;
  expect_as_unbroken(fmt::format("{} --solid-fraction {}", job,
                                 test::grains_volume(jammed) / jammed.container.volume() - 1e-9));
  expect_stops_in({"separate", "compress", "open"});
}

TEST_P(Resume, ABedLargeEnoughForCoarseTerms) {
  expect_as_unbroken("--count 2000 --solid-fraction 0.62");
}

TEST_P(Resume, ABedThatCannotBeReached) {
  const std::string line = "--count 700 --box 7,7,auto --solid-fraction 0.7";
  std::string message;
  try {
    run(line);
  } catch (const Unreachable& error) {
    message = error.what();
  }
  EXPECT_THAT([&] { in_pieces(line); }, testing::ThrowsMessage<Unreachable>(message));
  expect_stops_in({"separate", "compress", "open"});
}

TEST_P(Resume, AJammedBed) {
  expect_as_unbroken("--count 60 --sizes uniform:1,3");
  expect_as_unbroken("--count 50 --box 4,4,auto --periodic xz");
  expect_as_unbroken("--sizes uniform:1,2 --box 17,17");
  expect_stops_in({"loosen", "compress", "firm", "count", "unload"});
}

TEST_P(Resume, ADenseBed) {
  expect_as_unbroken("--count 50 --sizes uniform:1,2 --state dense");
  expect_as_unbroken("--count 50 --sizes uniform:1,2 --state dense --box 11,auto");
  expect_stops_in({"trade"});
}

TEST_P(Resume, AStressedBed) {
  const std::string state = "--state stressed --sizes uniform:1,2 --unit mm --count 50 ";
  expect_as_unbroken(state + "--stress 1e3 --cylinder 6,auto");
  expect_as_unbroken(state + "--stress 100 --dim 2");
  expect_stops_in({"ease", "hold", "equilibrate"});
}

TEST_P(Resume, ASettledBed) {
  const std::string state = "--state settled --unit mm --young 1e6 ";
  expect_as_unbroken(state + "--sizes loguniform:2,9 --box 20,20,auto --periodic x --count 60");
  expect_as_unbroken(
      "--state settled --unit mm --sizes loguniform:1,20 --box 63,70,auto --count 232");
  expect_as_unbroken(state + "--diameter 5 --sphere 30 --fill-height 14");
  expect_stops_in(
      {"let go", "sink", "trickle", "ease", "last falls", "true weights", "equilibrate"});
}

TEST_P(Resume, ABedWithFriction) {
  const std::string grains = "--sizes uniform:1,2 --unit mm --count 50 --friction 0.5 ";
  expect_as_unbroken(grains +
                     "--state stressed --stress 1e4 --cylinder 6,auto --relative-density 0.5");
  expect_as_unbroken(grains + "--state stressed --stress 80,100 --dim 2");
  expect_as_unbroken(
      grains + "--state settled --young 1e6 --box 6,6,auto --periodic x --relative-density 0.5");
  expect_stops_in({"untangle", "consolidate", "land", "harden", "rest"});
}

TEST_P(Resume, ABedOfClumps) {
  const std::string grains = "--shape rod:3,0.5 --sizes uniform:1,2.5 --unit mm --count 30 ";
  expect_as_unbroken(grains + "--solid-fraction 0.55");
  expect_as_unbroken(grains + "--cylinder 7,auto");
  expect_as_unbroken(grains + "--state stressed --stress 100 --friction 0.4 --dim 2");
  expect_as_unbroken(grains + "--state settled --young 1e6 --box 8,8,auto --periodic x");
  expect_as_unbroken(grains + "--state settled --young 1e6 --box 7,7,auto --friction 0.5");
  expect_stops_in({"grow", "separate", "compress", "untangle", "consolidate", "land", "sink"});
}

TEST_P(Resume, ABedOfConvexGrains) {
  expect_as_unbroken("--shape cylinder:1 --count 60 --cylinder 5,auto --solid-fraction 0.55");
  expect_as_unbroken("--shape cube --count 80 --sizes uniform:1,3 --solid-fraction 0.62");
  expect_as_unbroken("--shape ellipsoid:2,1,1 --count 16 --box 2.5,2.5,auto");
  expect_stops_in({"grow", "separate", "compress", "unload"});
}

TEST_P(Resume, AFilledBed) {
  expect_as_unbroken("--state filled --sizes uniform:1,4 --box 8,8,8 --periodic xy");
  expect_as_unbroken("--state filled --sizes uniform:1,3 --box 9,9 --solver dense");
  expect_stops_in({"fill", "close", "ease", "release", "unload"});
}

TEST_P(Resume, SavingChangesNothing) {
  const std::string line = "--count 60 --sizes uniform:1,2 --cylinder 6,auto";
  store.always_due = true;
  EXPECT_TRUE(go_on(line, -1).value().packing.grains == run(line).packing.grains);
  EXPECT_FALSE(store.bytes.empty());
}

TEST_P(Resume, GrainsInAnotherOrderGoOnToAValidPacking) {
  const std::string line = "--count 300 --sizes uniform:1,1.5 --solid-fraction 0.62";
  ASSERT_FALSE(go_on(line, 6));
  store.edit = [](Checkpoint& saved) {
    for (auto& [name, bytes] : saved.arrays) {
      if (!name.starts_with("bodies.")) continue;
      std::rotate(bytes.begin(), bytes.begin() + std::ssize(bytes) / 300 * 113, bytes.end());
    }
  };
  EXPECT_GE(test::least_grain_gap(go_on(line, -1).value().packing), 0);
}

TEST_P(Resume, AStageThatThisVersionLacksIsRefused) {
  const std::string line = "--count 60";
  ASSERT_FALSE(go_on(line, 50));
  store.edit = [](Checkpoint& saved) { saved.stage = "other"; };
  EXPECT_THAT([&] { go_on(line, -1); }, test::Refuses("which this version does not have"));
}

RUN_ON_EVERY_BACKEND(Resume);

}  // namespace
}  // namespace grainpack
