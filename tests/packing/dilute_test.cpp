// A dilute bed against plain random sequential addition, in a periodic cube or square.
#include <random>

#include "tests/packing/packs.hpp"

namespace grainpack {
namespace {

class Dilute : public test::Packs {};
RUN_ON_EVERY_BACKEND(Dilute);

double distance_in(const Domain& box, Vec3 a, Vec3 b) {
  const double side = box.high.x;
  return std::hypot(std::remainder(a.x - b.x, side), std::remainder(a.y - b.y, side),
                    std::remainder(a.z - b.z, side));
}

/// The same grains, each drawn until it overlaps none before it.
Packing added_in_sequence(Packing packing, unsigned seed) {
  const Domain& box = packing.container.bounds;
  std::mt19937_64 random(seed);
  std::uniform_real_distribution coordinate(0.0, box.high.x);
  for (auto grain = packing.grains.begin(); grain != packing.grains.end(); ++grain) {
    const auto overlaps = [&](const Grain& other) {
      return distance_in(box, grain->position, other.position) < grain->radius + other.radius;
    };
    do {
      for (int axis = 0; axis < box.dim; ++axis) grain->position[axis] = coordinate(random);
    } while (std::any_of(packing.grains.begin(), grain, overlaps));
  }
  return packing;
}

struct Evenness {
  /// The variance of the count in a cell, over its mean. It is 1 for random points.
  double dispersion = 0;
  /// The share of the grains that are within a tenth of a diameter of another.
  double nearly_touching = 0;
};

/// Of 1000 grains of diameter 1, in cells of about 8. Each bed adds the given share.
void add_evenness(const Packing& packing, double share, Evenness& sum) {
  const Domain& box = packing.container.bounds;
  const int cells = box.dim == 3 ? 5 : 11;
  std::vector<double> counts(box.dim == 3 ? 125 : 121);
  for (const Grain& grain : packing.grains) {
    int cell = 0;
    for (int axis = 0; axis < box.dim; ++axis)
      cell = cells * cell + static_cast<int>(cells * grain.position[axis] / box.high.x);
    ++counts.at(cell);
    const auto is_near = [&](const Grain& other) {
      return &other != &grain && distance_in(box, grain.position, other.position) < 1.1;
    };
    if (std::ranges::any_of(packing.grains, is_near)) sum.nearly_touching += share / 1000;
  }
  const double mean = 1000.0 / counts.size();
  for (const double count : counts) sum.dispersion += share * std::pow(count - mean, 2) / 1000;
}

TEST_P(Dilute, IsAsEvenAsRandomSequentialAddition) {
  constexpr int beds = 6;
  for (const char* job : {"--solid-fraction 0.1", "--dim 2 --solid-fraction 0.3"}) {
    Evenness ours;
    Evenness plain;
    for (int seed = 1; seed <= beds; ++seed) {
      const Packing packing = pack(fmt::format("--count 1000 {} --seed {}", job, seed));
      add_evenness(packing, 1.0 / beds, ours);
      add_evenness(added_in_sequence(packing, seed), 1.0 / beds, plain);
    }
    // Three standard deviations of the difference.
    EXPECT_NEAR(ours.dispersion / plain.dispersion, 1, 0.22) << job;
    EXPECT_NEAR(ours.nearly_touching, plain.nearly_touching, 0.035) << job;
  }
}

}  // namespace
}  // namespace grainpack
