#include "dem/neighbors/decomposition.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>

#include "lm_optimizer/exec/transfer.hpp"
#include "tests/support/thread_processes.hpp"

namespace grainpack::test {
namespace {

const Domain slab{.low = {-1, 0, 2}, .high = {3, 1, 9}, .periodic = {true, false, true}};

/// Crowded towards one corner.
std::vector<Workload> uneven_points(unsigned seed, int count) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> unit;
  std::vector<Workload> points(count);
  for (Workload& point : points) {
    for (int axis = 0; axis < 3; ++axis)
      point.position[axis] = slab.low[axis] + std::pow(unit(random), 3) * slab.extent()[axis];
    point.work = 1 + static_cast<int>(3 * unit(random));
  }
  return points;
}

TEST(Decomposition, GivesEachProcessAnEqualShareOfUnevenWork) {
  for (const int count : {1, 2, 3, 7, 8}) {
    on_processes(count, [&](lm::Communicator& processes) {
      const auto exec = lm::make_executor(lm::Backend::serial);
      const auto points = uneven_points(processes.rank(), processes.rank() == 1 ? 0 : 3000);
      Decomposition space(*exec, processes);
      space.balance(points, slab);
      const Subdomains regions = space.view(slab);
      std::vector<double> work(count);
      for (const Workload& point : points) {
        const int owner = regions.owner_of(point.position);
        work[owner] += point.work;
        EXPECT_EQ(regions.own.holds(point.position), owner == processes.rank());
      }
      processes.sum_each(std::span(work));
      const double mean = std::reduce(work.begin(), work.end()) / count;
      EXPECT_THAT(work, testing::Each(testing::DoubleNear(mean, 0.01 * mean)));
    });
  }
}

TEST(Decomposition, NamesTheOwnerOfEveryPointWithinReach) {
  on_processes(7, [&](lm::Communicator& processes) {
    const auto exec = lm::make_executor(lm::Backend::serial);
    const auto points = uneven_points(5, 400);
    Decomposition space(*exec, processes);
    space.balance(points, slab);
    const Subdomains regions = space.view(slab);
    const double reach = 0.2;
    int alone = 0;
    for (const Workload& point : points) {
      std::multiset<int> named;
      regions.for_each_near(point.position, reach, [&](int process) { named.insert(process); });
      for (const Workload& other : points) {
        if (norm(slab.nearest_image(point.position - other.position)) > reach) continue;
        EXPECT_EQ(named.count(regions.owner_of(other.position)), 1);
      }
      if (regions.is_interior(point.position, reach)) {
        EXPECT_THAT(named, testing::ElementsAre(processes.rank()));
      }
      alone += named.size() == 1 ? 1 : 0;
    }
    EXPECT_GT(alone, 20);
  });
}

TEST(Transfer, DeliversRowsInOrderAndBringsAnswersBack) {
  on_processes(3, [](lm::Communicator& processes) {
    const auto exec = lm::make_executor(lm::Backend::serial);
    const auto list = [&](std::vector<std::uint32_t> items) {
      return lm::Buffer<std::uint32_t>(*exec, items);
    };
    lm::Transfer transfer(*exec, processes, list({3, 0, 2}), list({2, 0, 2}));
    const int base = 10 * processes.rank();
    const std::vector<int> rows{base, base + 1, base + 2, base + 3};
    std::vector<int> arrived(transfer.arrivals());
    transfer.send<int>({rows.data(), 4}, {arrived.data(), transfer.arrivals()});
    const std::vector<std::vector<int>> expected{{0, 10, 20}, {}, {3, 2, 13, 12, 23, 22}};
    EXPECT_EQ(arrived, expected[processes.rank()]);

    std::vector<int> answered(4, -1);
    transfer.answer<int>({arrived.data(), transfer.arrivals()}, {answered.data(), 4});
    EXPECT_THAT(answered, testing::ElementsAre(base, -1, base + 2, base + 3));
  });
}

}  // namespace
}  // namespace grainpack::test
