// Jobs on several processes that are stopped and resumed.
#include <gmock/gmock.h>

#include <set>

#include "tests/processes/shared_jobs.hpp"

namespace grainpack::test {
namespace {

struct Halted {};

/// One process's view of a checkpoint in memory.
struct ShareInMemory final : CheckpointStore {
  std::optional<Checkpoint> take() override { return saved; }
  bool due() override { return false; }
  void save(const Checkpoint& checkpoint, bool) override { saved = checkpoint; }
  InputError refusal(std::string_view cause) const override {
    return InputError(std::string(cause));
  }

  std::optional<Checkpoint> saved;
};

class SharedResume : public SharedJobOnBackend {
 protected:
  /// Nothing if the run was stopped again, after so many steps.
  std::optional<Packing> go_on(int count, int steps) {
    if (std::ssize(stores) != count) deal_out(count);
    try {
      return pack_on(count, job, backend, [&](int rank) {
        const auto count_down = [left = steps](double) mutable {
          if (--left == 0) throw Halted();
        };
        return Feedback{.progress = count_down, .checkpoints = &stores[rank]};
      });
    } catch (const Halted&) {
      stages.insert(stores.front().saved->stage);
      return std::nullopt;
    }
  }

  void deal_out(int count) {
    std::vector<ShareInMemory> others(count);
    for (std::size_t k = 0; k < others.size() && !stores.empty(); ++k) {
      others[k].saved = stores.front().saved;
      others[k].saved->parcels.clear();
    }
    for (std::size_t k = 0; k < stores.size(); ++k) {
      for (const Parcel& parcel : stores[k].saved->parcels)
        others[(k + 1) % count].saved->parcels.push_back(parcel);
    }
    stores = std::move(others);
  }

  std::vector<ShareInMemory> stores;
  std::set<std::string> stages;
};

TEST_P(SharedResume, GivesTheBedOfAnUnbrokenRunOnAsManyProcesses) {
  const Packing unbroken = pack_on(2, job, backend);
  std::optional<Packing> bed;
  for (int stops = 0; !bed; ++stops) bed = go_on(2, 1 + stops / 4);
  EXPECT_GE(stages.size(), 2);
  EXPECT_EQ(bed->grains, unbroken.grains);
  EXPECT_EQ(bed->bodies, unbroken.bodies);
  EXPECT_EQ(bed->tractions, unbroken.tractions);
}

TEST_P(SharedResume, GoesOnWithAnotherNumberOfProcesses) {
  std::optional<Packing> bed;
  for (int stops = 0; !bed; ++stops)
    bed = go_on(std::array{2, 1, 4, 3}[stops % 4], 1 + stops * stops / 4);
  EXPECT_EQ(bed->body_count(), job.count);
  expect_sound_bed(job, *bed);
}

INSTANTIATE_TEST_SUITE_P(
    , SharedResume,
    testing::Combine(
        testing::Values(
            NamedJob{"graded", "count = 2200;porosity = 0.36;sizes = 'fuller:1,8'"},
            NamedJob{"mixed_clumps", "count = 400;porosity = 0.45" + rods_and_beads},
            NamedJob{"jammed", "count = 200;box = [5, 5, 'auto'];periodic = 'xy'"},
            NamedJob{"stressed_species", pressed + "count = 150" + hard_and_soft},
            NamedJob{"settled",
                     poured + "count = 120;sizes = 'uniform:1,2';cylinder = [6, 'auto']"},
            NamedJob{"settled_dimers", poured + "shape = 'dimer:1.5';count = 50;diameter = 1;box = "
                                                "[3, 3, 'auto'];friction = 0.4"}),
        testing::Values(lm::Backend::serial, lm::Backend::cuda)),
    name_of_job);

}  // namespace
}  // namespace grainpack::test
