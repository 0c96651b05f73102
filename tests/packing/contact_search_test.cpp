#include "dem/neighbors/contact_search.hpp"

#include <random>
#include <set>
#include <tuple>

#include "tests/support/on_every_backend.hpp"

namespace grainpack {
namespace {

/// Two grains, and how many periods away the second one's image is.
using Pair = std::tuple<Index, Index, int, int, int>;
using Pairs = std::multiset<Pair>;

Pairs all_pairs(const std::vector<Grain>& grains, const Domain& domain, double reach_factor) {
  Pairs pairs;
  for (int image = 0; image < 27; ++image) {
    const std::array<int, 3> laps{image % 3 - 1, image / 3 % 3 - 1, image / 9 - 1};
    Vec3 shift;
    bool exists = true;
    for (int axis = 0; axis < 3; ++axis) {
      shift[axis] = laps[axis] * domain.extent()[axis];
      exists = exists && (laps[axis] == 0 || domain.periodic[axis]);
    }
    for (Index i = 0; exists && i < std::ssize(grains); ++i) {
      for (Index j = 0; j < std::ssize(grains); ++j) {
        const double distance = norm(grains[i].position - grains[j].position - shift);
        if (i == j && distance == 0) continue;
        if (distance <= reach_factor * (grains[i].radius + grains[j].radius)) {
          pairs.emplace(i, j, laps[0], laps[1], laps[2]);
        }
      }
    }
  }
  return pairs;
}

class Search : public test::OnEveryBackend {
 protected:
  template <class T>
  std::vector<T> fetch(View<const T> view) {
    std::vector<T> values(view.size);
    exec().copy(values.data(), view.data, view.size * sizeof(T));
    return values;
  }

  Pairs grid_pairs(const std::vector<Grain>& grains, const Domain& domain, double reach_factor) {
    ContactSearch search(exec(), domain,
                         take_census(exec(), lm::Buffer<Grain>(exec(), grains).view()),
                         reach_factor);
    lm::Buffer<Grain> sorted(exec(), std::ssize(grains));
    search.sort(lm::Buffer<Grain>(exec(), grains).view(), sorted.view());
    search.find_pairs(sorted.view());

    const auto order = fetch(search.order());
    Pairs pairs;
    for (const NeighborRows& rows : {search.pairs().earlier, search.pairs().later}) {
      const auto start = fetch(rows.start);
      const auto entries = fetch(rows.entries);
      for (std::size_t i = 0; i < grains.size(); ++i) {
        for (auto slot = start[i]; slot < start[i + 1]; ++slot) {
          const Neighbor neighbor{entries[slot]};
          const Vec3 laps = neighbor.image().shift({1, 1, 1});
          pairs.emplace(order[i], order[neighbor.grain()], laps.x, laps.y, laps.z);
        }
      }
    }
    return pairs;
  }
};
RUN_ON_EVERY_BACKEND(Search);

TEST_P(Search, FindsAllPairsOfRandomClouds) {
  std::mt19937 random(1);
  const auto uniform = [&] { return std::uniform_real_distribution<double>()(random); };
  std::size_t found = 0;
  for (int trial = 0; trial < 48; ++trial) {
    Domain domain{.dim = trial % 3 == 0 ? 2 : 3};
    for (int axis = 0; axis < domain.dim; ++axis) {
      domain.low[axis] = 10 * uniform() - 5;
      // From one grain wide to twelve.
      domain.high[axis] = domain.low[axis] + std::pow(12, uniform());
      domain.periodic[axis] = (trial >> axis & 1) != 0;
    }
    const double size_ratio = trial < 16 ? 1 : 100;
    std::vector<Grain> grains(1 + random() % 120);
    for (Grain& grain : grains) {
      grain.radius = 0.5 / std::pow(size_ratio, uniform());
      for (int axis = 0; axis < domain.dim; ++axis) {
        // Some lie beyond the walls.
        const double share = domain.periodic[axis] ? uniform() : 1.2 * uniform() - 0.1;
        grain.position[axis] = domain.low[axis] + share * domain.extent()[axis];
      }
    }
    const Pairs expected = all_pairs(grains, domain, 1.3);
    ASSERT_EQ(grid_pairs(grains, domain, 1.3), expected) << "trial " << trial;
    found += expected.size();
  }
  EXPECT_GT(found, 5000);
}

TEST_P(Search, FindsAllPairsOfWideCloudsWithRowsOfAnyLength) {
  std::mt19937 random(2);
  const auto uniform = [&] { return std::uniform_real_distribution<double>()(random); };
  const Domain domain{.high = {9, 8, 10}, .periodic = {true, false, true}};
  std::vector<Grain> grains(900);
  for (Grain& grain : grains) {
    // They crowd towards one face.
    grain = {{9 * std::pow(uniform(), 3), 8 * uniform(), 10 * uniform()}, 0.2 + 0.4 * uniform()};
  }
  EXPECT_TRUE(grid_pairs(grains, domain, 1.4) == all_pairs(grains, domain, 1.4));
}

TEST_P(Search, KeepsPairsThatJustTouch) {
  std::vector<Grain> grains;
  for (int k = 0; k < 216; ++k) {
    const std::array place{k % 6, k / 6 % 6, k / 36};
    grains.push_back({{place[0] + 0.5, place[1] + 0.5, place[2] + 0.5}, 0.5});
  }
  EXPECT_EQ(grid_pairs(grains, {.high = {6, 6, 6}, .periodic = {true, true, true}}, 1).size(),
            6 * 216);
}

TEST_P(Search, SortsFallingRadiiIntoClassesAndKeepsEmptyOnes) {
  const std::vector radii{8.0, 4.1, 4.0, 1.0, 0.6};
  const std::vector<SizeClass> classes = classes_of_falling(radii, lm::or_alone(nullptr));
  std::vector<std::pair<Index, double>> found(classes.size());
  std::ranges::transform(classes, found.begin(),
                         [](SizeClass one) { return std::pair(one.count, one.largest_radius); });
  EXPECT_EQ(found, (decltype(found){{2, 8}, {1, 4}, {0, 0}, {2, 1}}));
}

TEST_P(Search, HasNoLimitOnNeighbours) {
  const Domain domain{.dim = 2, .low = {-600, -600}, .high = {600, 600}};
  std::vector<Grain> grains{{{}, 500}};
  for (int k = 0; k < 2000; ++k) {
    grains.push_back({500.4 * Vec3{std::cos(k * M_PI / 1000), std::sin(k * M_PI / 1000)}, 0.5});
  }
  EXPECT_EQ(grid_pairs(grains, domain, 1).size(), 2 * 2000);
}

}  // namespace
}  // namespace grainpack
