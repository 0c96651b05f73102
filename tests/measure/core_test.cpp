// The core of a bed, its porosity and its radial profile.
#include <gtest/gtest.h>

#include "tests/measure/known_beds.hpp"
#include "tests/support/brute_bodies.hpp"

namespace grainpack::test {
namespace {

constexpr double cubic_porosity = 1 - std::numbers::pi / 6;

/// Tries every row. A convex body is a cylinder.
bool is_in_a_grain(const Packing& packing, Vec3 point) {
  for (Index row = 0; row < packing.count(); ++row) {
    const auto& [centre, radius] = packing.grains[row];
    const Vec3 arm = packing.container.bounds.nearest_image(point - centre);
    if (dot(arm, arm) > 4 * radius * radius) continue;
    if (!packing.is_convex()) {
      if (norm(arm) < radius) return true;
      continue;
    }
    // Its length over its width is the shape's number, and its volume is the sphere's.
    const double aspect = packing.shapes[0]->definition.numbers[0];
    const double half_width = radius * std::cbrt(2 / (3 * aspect));
    const Vec3 axis = turned(packing.bodies[row].orientation, {0, 0, 1});
    if (std::abs(dot(arm, axis)) < aspect * half_width && norm(cross(arm, axis)) < half_width)
      return true;
  }
  return false;
}

/// From random points on one of the surfaces, outside a spherical obstacle if there is one.
double sampled_on_surface(const Packing& packing, const Domain& core, double radius, int points) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  const Container& container = packing.container;
  const auto obstacles = container.listed_obstacles();
  int voids = 0;
  for (int found = 0; found < points;) {
    Vec3 point;
    for (int axis = 0; axis < container.round_axes(); ++axis) point[axis] = normal(random);
    point = radius * normalized(point);
    if (container.round_axes() == 2) point.z = point_in(core, random).z;
    if (!obstacles.empty() && norm(point - obstacles[0].core.low) < obstacles[0].radius) continue;
    ++found;
    voids += is_in_a_grain(packing, point) ? 0 : 1;
  }
  return 1.0 * voids / points;
}

/// The mean of the radial profile, with each surface weighted by its area.
double mean_of_profile(const Container& container, const Profile& profile) {
  double sum = 0;
  double weights = 0;
  for (std::size_t k = 0; k < profile.at.size(); ++k) {
    const double weight =
        std::pow(container.bounds.high.x - profile.at[k], container.round_axes() - 1);
    sum += weight * profile.values[k];
    weights += weight;
  }
  return sum / weights;
}

Container periodic_tube(double diameter, double height) {
  Container tube = container_of("cylinder", {diameter, height});
  tube.bounds.periodic[2] = true;
  return tube;
}

TEST(RadialPorosity, IsThatOfASingleFileOnTheAxis) {
  Packing file{.container = container_of("cylinder", {1.5, 12})};
  for (int k = 0; k < 12; ++k) file.grains.push_back({{0, 0, k + 0.5}, 0.5});
  const Structure structure = measure_structure(file, 1e-3);
  EXPECT_NEAR(structure.core.value().porosity, 1 - 2 / (3 * 1.5 * 1.5), 1e-12);
  const Profile& profile = structure.radial_porosity;
  ASSERT_EQ(profile.at.size(), 15);
  for (std::size_t k = 0; k < profile.at.size(); ++k) {
    const double radius = 0.75 - profile.at[k];
    EXPECT_NEAR(profile.values[k], 1 - std::sqrt(std::max(1 - 4 * radius * radius, 0.0)), 1e-9);
  }
}

TEST(RadialPorosity, MatchesRandomPointsInEveryRoundContainer) {
  const Packing tube = scattered(container_of("cylinder", {4, 9}), 900, 0.5, 0.5, 1);
  const std::vector<std::pair<Packing, bool>> beds{
      {tube, true},
      {scattered(periodic_tube(5, 3), 500, 0.3, 0.7, 2), true},
      {scattered(container_of("annulus", {6, 2, 5}), 400, 0.45, 0.55, 3), true},
      {scattered(container_of("sphere", {5}), 600, 0.4, 0.6, 4), true},
      {scattered(container_of("sphere", {9}, 2), 300, 0.3, 0.6, 5), true},
      {scattered(periodic_tube(4, 3), 100, 0.5, 0.5, 6, -0.5), false},
      {scattered(container_of("sphere", {4}), 150, 0.5, 0.5, 7, -0.5), false},
      {with_shape(scattered(periodic_tube(4, 3), 300, 0.6, 0.6, 8), {"dimer", {1.5}}, 8), false},
      {with_shape(tube, {"cylinder", {1.5}}, 9), false}};
  for (const auto& [packing, is_exact] : beds) {
    SCOPED_TRACE(testing::Message() << packing.container.kind->name << ", " << packing.count());
    const Structure structure = measure_structure(packing, 1e-3);
    const Core& core = structure.core.value();
    const Profile& profile = structure.radial_porosity;
    EXPECT_EQ(core.is_exact, is_exact);
    EXPECT_NEAR(mean_of_profile(packing.container, profile), core.porosity, 1.5e-3);
    for (const std::size_t k : {std::size_t{8}, profile.at.size() * 3 / 4}) {
      const double radius = packing.container.bounds.high.x - profile.at[k];
      EXPECT_NEAR(profile.values[k], sampled_on_surface(packing, core.bounds, radius, 2500), 0.03);
    }
  }
}

TEST(RadialPorosity, IsTheSameByProbesAsByGeometry) {
  Packing packing = scattered(container_of("cylinder", {7, 9}), 900, 0.4, 0.6, 1);
  const Structure exact = measure_structure(packing, 1e-3);
  // A grain in the place of another changes no pore, but the bed is no longer a sum of spheres.
  const double diameter = exact.sauter_diameter;
  packing.grains.push_back(std::ranges::min(packing.grains, {}, [&](const Grain& grain) {
    return std::abs(2 * grain.radius - diameter);
  }));
  const Structure probed = measure_structure(packing, 1e-3);
  ASSERT_TRUE(exact.core.value().is_exact);
  ASSERT_FALSE(probed.core.value().is_exact);
  EXPECT_NEAR(probed.core->porosity, exact.core->porosity, 5e-4);
  ASSERT_EQ(probed.radial_porosity.at, exact.radial_porosity.at);
  for (std::size_t k = 0; k < exact.radial_porosity.at.size(); ++k)
    EXPECT_NEAR(probed.radial_porosity.values[k], exact.radial_porosity.values[k], 5e-3) << k;
}

TEST(RadialPorosity, CountsAnObstacleAsNeitherGrainNorPore) {
  Packing packing = scattered(periodic_tube(5, 4), 600, 0.5, 0.5, 1);
  const Vec3 centre{0.8, 0, 2};
  std::erase_if(packing.grains,
                [&](const Grain& grain) { return norm(grain.position - centre) < 1.7; });
  packing.container = with_obstacles(
      packing.container, {make_obstacle(ObstacleKind::sphere, std::vector{2.4, 0.8, 0.0, 2.0}, 3)});
  const Structure structure = measure_structure(packing, 1e-3);
  const double room = std::numbers::pi * (25 - std::pow(2.4, 3) / 6);
  EXPECT_NEAR(structure.core.value().porosity, 1 - solid_volume(packing) / room, 1e-3);
  EXPECT_NEAR(structure.radial_porosity.values[19],
              sampled_on_surface(packing, structure.core->bounds, 2.5 - 0.975, 5000), 0.02);
  EXPECT_TRUE(structure.correlations.mean.empty());
}

TEST(Core, LeavesOutThreeDiametersOrAThirdOfAShortBed) {
  for (const auto& [layers, margin] : {std::pair{12, 3}, {6, 2}, {3, 1}}) {
    const Structure structure =
        measure_structure(cubic_block(container_of("box", {2, 2, 1.0 * layers}), 2, layers), 0);
    const Core& core = structure.core.value();
    EXPECT_EQ(core.bounds.low, (Vec3{0, 0, 1.0 * margin}));
    EXPECT_EQ(core.bounds.high, (Vec3{2, 2, 1.0 * layers - margin}));
    EXPECT_NEAR(core.porosity, cubic_porosity, 1e-12);
    EXPECT_FALSE(core.has_free_surface);
    EXPECT_TRUE(structure.radial_porosity.at.empty());
  }
  EXPECT_FALSE(measure_structure(cubic_block(container_of("box", {2, 2, 2}), 2, 2), 0).core);
}

TEST(Core, LiesUnderTheLowestPartOfAnUnevenTop) {
  Packing packing = cubic_block(container_of("box", {4, 4, 40}), 4, 18);
  std::erase_if(packing.grains,
                [](const Grain& grain) { return grain.position.z > 12 && grain.position.x > 2; });
  const Core core = measure_structure(packing, 0).core.value();
  EXPECT_TRUE(core.has_free_surface);
  EXPECT_EQ(core.bounds.low.z, 3);
  EXPECT_NEAR(core.bounds.high.z, 12 - 3, 0.5);
  EXPECT_NEAR(core.porosity, cubic_porosity, 0.02);
}

TEST(Porosity, TakesNoFillHeightWithinTheBedForAWall) {
  Packing packing = cubic_block(container_of("box", {2, 2, 8}), 2, 8);
  packing.container.bounds.periodic = {true, true, false};
  packing.container.fill_height = 6.5;
  packing.is_cut = true;
  const Profile profile = measure_structure(packing, 0).porosity_by_wall_distance;
  EXPECT_NEAR(profile.values[0], 1 - std::numbers::pi * (0.05 - 0.01 / 3), 0.005);
}

TEST(SauterDiameter, IsTheVolumeOverTheSurface) {
  for (const int dim : {2, 3}) {
    const Packing packing{.container = container_of("sphere", {10}, dim),
                          .grains = {{{-2, 0, 0}, 1}, {{1, 0, 0}, 0.5}, {{3, 0, 0}, 0.5}}};
    EXPECT_DOUBLE_EQ(measure_structure(packing, 0).sauter_diameter, dim == 3 ? 10.0 / 6 : 6.0 / 4);
  }
}

TEST(Correlations, GiveTheirCheckValues) {
  // The examples of the Python package fluids.
  EXPECT_NEAR(benyahia_spheres.formula(50, 1), 0.3906653157443224, 1e-15);
  EXPECT_NEAR(benyahia_cylinders.formula(10, 0.6), 0.38812523109607894, 1e-15);
  EXPECT_NEAR(benyahia_any_shape.formula(10, 0.8), 0.41395363849210065, 1e-15);
  EXPECT_NEAR(dixon_spheres.formula(6, 1), 0.4198, 5e-5);
  // Dixon's branches meet, and the last is a zigzag of touching spheres.
  for (const double joint : {0.5, 0.536}) {
    EXPECT_NEAR(dixon_spheres.formula(1 / (joint - 1e-9), 1),
                dixon_spheres.formula(1 / (joint + 1e-9), 1), 1e-3);
  }
  EXPECT_NEAR(dixon_spheres.formula(1.6, 1), 1 - 2 / (3 * 1.6 * 1.6 * 0.8), 5e-4);
  // De Klerk's branches meet only at this bulk porosity.
  EXPECT_NEAR(de_klerk_porosity(0.637, 0.3609), de_klerk_porosity(0.63701, 0.3609), 1e-4);
  EXPECT_EQ(de_klerk_porosity(0, 0.4), 1);
  EXPECT_NEAR(de_klerk_porosity(30, 0.4), 0.4, 1e-8);
}

TEST(Correlations, AreGivenOnlyWhereTheyApply) {
  const auto found = [](const Packing& packing) {
    Profile radial;
    for (int k = 0; k < 100; ++k) radial.add((k + 0.5) * packing.container.bounds.high.x / 100, 0);
    return correlations_for(packing, {.bounds = packing.container.bounds, .porosity = 0.42}, radial,
                            2 * packing.whole(0).radius);
  };
  const auto tube = [](double width, double other = 0.5) {
    return Packing{.container = periodic_tube(width, 9), .grains = {{{}, 0.5}, {{0, 0, 3}, other}}};
  };
  const Correlations ten = found(tube(10));
  EXPECT_EQ(ten.mean.size(), 2);
  EXPECT_NEAR(mean_of_profile(tube(10).container, ten.radial), 0.42, 1e-12);
  EXPECT_TRUE(found(tube(21)).radial.at.empty());
  EXPECT_EQ(found(tube(51)).mean.size(), 1);
  EXPECT_EQ(found(tube(10, 0.52)).mean.size(), 2);
  EXPECT_TRUE(found(tube(10, 0.6)).mean.empty());
  EXPECT_TRUE(found(with_shape(tube(10), {"dimer", {1.5}}, 1)).mean.empty());
  for (const Container& other : {container_of("annulus", {10, 2, 9}), container_of("sphere", {10}),
                                 container_of("sphere", {10}, 2), container_of("box", {9, 9, 9})})
    EXPECT_TRUE(found({.container = other, .grains = {{{}, 0.5}}}).mean.empty());

  const Correlations pellets = found(with_shape(tube(10), {"cylinder", {1}}, 1));
  ASSERT_EQ(pellets.mean.size(), 2);
  EXPECT_EQ(pellets.mean[0].grains, "cylinders");
  EXPECT_NEAR(pellets.sphericity, std::cbrt(2.0 / 3), 2e-3);
  EXPECT_TRUE(pellets.radial.at.empty());
  EXPECT_NEAR(found(with_shape(tube(10), {"cube", {}}, 1)).sphericity,
              std::cbrt(std::numbers::pi / 6), 1e-9);
}

}  // namespace
}  // namespace grainpack::test
