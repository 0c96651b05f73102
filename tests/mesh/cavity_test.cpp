#include <functional>
#include <numbers>
#include <random>

#include "dem/mesh/cavity_view.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Outline = std::vector<Station>;

constexpr int sides = 24;

/// The right answer.
struct Space {
  double volume;
  std::function<bool(Vec3)> holds;
};

Space turned(const Outline& outline, int count = sides) {
  return {revolved_volume(outline, count), [=](Vec3 p) { return in_revolved(outline, count, p); }};
}

Space rod(double radius, double bottom, double top, int count = sides) {
  return turned({{0, bottom}, {radius, bottom}, {radius, top}, {0, top}}, count);
}

Space block(Vec3 low, Vec3 high) {
  const Vec3 size = high - low;
  return {size.x * size.y * size.z, [=](Vec3 p) { return squared_gap({low, high}, {p, p}) == 0; }};
}

/// For a part that lies wholly within the other.
Space operator-(const Space& whole, const Space& part) {
  return {whole.volume - part.volume, [=](Vec3 p) { return whole.holds(p) && !part.holds(p); }};
}

/// For parts that do not overlap.
Space operator+(const Space& a, const Space& b) {
  return {a.volume + b.volume, [=](Vec3 p) { return a.holds(p) || b.holds(p); }};
}

/// Compares volume and extent with the answer, and checks that walls stand wherever it ends.
void expect_fills(const Cavity& cavity, const Space& space, double tolerance = 1e-12) {
  EXPECT_NEAR(cavity.volume / space.volume, 1, tolerance);
  const CavityView walls = view(cavity);
  const Vec3 extent = cavity.bounds.extent();
  std::mt19937_64 random(1);
  std::uniform_real_distribution share(-0.1, 1.1);
  Vec3 previous = cavity.bounds.low - extent;
  for (int i = 0; i < 2000; ++i) {
    Vec3 point = cavity.bounds.low;
    for (int axis = 0; axis < 3; ++axis) point[axis] += share(random) * extent[axis];
    if (walls.distance(point, cavity.margin) == cavity.margin) {
      ASSERT_EQ(walls.contains(point), space.holds(point)) << "point " << i;
    }
    if (i < 500 && space.holds(point) != space.holds(previous)) {
      Vec3 near = point;
      for (int step = 0; step < 24; ++step) {
        const Vec3 middle = 0.5 * (near + previous);
        (space.holds(middle) == space.holds(point) ? near : previous) = middle;
      }
      ASSERT_LT(walls.distance(near, 1), cavity.margin) << "point " << i;
    }
    previous = point;
  }
}

Mesh rounded_to_floats(Mesh mesh) {
  for (Triangle& t : mesh) {
    for (Vec3* corner : {&t.a, &t.b, &t.c}) {
      for (int axis = 0; axis < 3; ++axis) (*corner)[axis] = static_cast<float>((*corner)[axis]);
    }
  }
  return mesh;
}

/// Splits every third triangle at the middle of an edge, flips and repeats others, adds degenerate
/// ones, and shuffles them all.
Mesh mangled(const Mesh& mesh) {
  Mesh result;
  for (std::size_t i = 0; i < mesh.size(); ++i) {
    const Triangle t = i % 2 == 0 ? mesh[i] : flipped(mesh[i]);
    const Vec3 middle = 0.5 * (t.a + t.b);
    if (i % 3 == 0) result.insert(result.end(), {{t.a, middle, t.c}, {middle, t.b, t.c}});
    if (i % 3 != 0) result.push_back(t);
    if (i % 6 == 1) result.push_back(flipped(t));
    if (i % 7 == 0) result.insert(result.end(), {{t.a, t.a, t.b}, {t.a, middle, t.b}});
  }
  std::ranges::shuffle(result, std::mt19937_64(1));
  return result;
}

struct Case {
  std::string name;
  Mesh mesh;
  Space cavity;
  int openings = 0;
  /// Openings without a rim are found only where they face along an axis.
  bool has_rims = true;
};

void PrintTo(const Case& c, std::ostream* out) { *out << c.name; }

std::vector<Case> closed_cases() {
  const Outline hourglass{{0, 0}, {1, 0}, {0.02, 1}, {1, 2}, {0, 2}};
  const Outline ring{{0.3, 0}, {1, 0}, {1, 2}, {0.3, 2}, {0.3, 0}};
  Outline doughnut;
  for (int i = 0; i <= 16; ++i) {
    const double angle = std::numbers::pi * (i % 16) / 8;
    doughnut.push_back({5 + std::cos(angle), std::sin(angle)});
  }
  const Mesh drum = cylinder(1, 0, 2, sides);
  const Space in_drum = rod(1, 0, 2);
  const Mesh cube = box({}, {4, 4, 4});
  const Space in_cube = block({}, {4, 4, 4});
  return {
      {"Drum", drum, in_drum},
      {"InsideOut", inside_out(drum), in_drum},
      {"Hourglass", revolved(hourglass, sides), turned(hourglass)},
      {"Torus", torus(5, 1, sides, 16), turned(doughnut)},
      {"DrumWithABore", revolved(ring, sides), turned(ring)},
      {"HollowSolid", joined({cube, box({-0.5, -0.5, -0.5}, {4.5, 4.5, 4.5})}), in_cube},
      {"FloatingShaft", joined({drum, cylinder(0.2, 0.5, 1.5, 7)}),
       in_drum - rod(0.2, 0.5, 1.5, 7)},
      {"TouchingShaft", joined({drum, cylinder(0.2, 0, 2, 7)}), in_drum - rod(0.2, 0, 2, 7)},
      {"ShaftWithNoEnds", joined({drum, tube(0.2, 0, 2, sides)}), in_drum - rod(0.2, 0, 2)},
      {"PokingShaft", joined({drum, cylinder(0.2, -1, 3, 7)}), in_drum - rod(0.2, 0, 2, 7)},
      {"FinelyMeshedShaft", joined({cube, moved(cylinder(0.5, -1, 5, 100), {2, 2, 0})}),
       in_cube - Space{rod(0.5, 0, 4, 100).volume,
                       [](Vec3 p) { return rod(0.5, 0, 4, 100).holds(p - Vec3{2, 2, 0}); }}},
      {"CrossingBars", joined({cube, box({-1, 1, 1}, {5, 2, 2}), box({1, -1, 1.5}, {2, 5, 2.5})}),
       in_cube - block({0, 1, 1}, {4, 2, 2}) - block({1, 0, 1.5}, {2, 1, 2.5}) -
           block({1, 2, 1.5}, {2, 4, 2.5}) - block({1, 1, 2}, {2, 2, 2.5})},
      {"Baffle", joined({cube, plate({2, 0, 0}, {0, 4, 0}, {0, 0, 3})}), in_cube},
  };
}

std::vector<Case> open_cases() {
  const Space hopper = turned({{0, 0}, {0.2, 0}, {1, 1}, {1, 3}, {0, 3}});
  const Mesh cone = revolved({{0.2, 0}, {1, 1}}, sides);
  const Mesh ell =
      joined({plate({}, {0, 0, 1}, {3, 0, 0}), plate({}, {0, 0, 1}, {0, 3, 0}),
              plate({3, 0, 0}, {0, 0, 1}, {0, 1, 0}), plate({0, 3, 0}, {0, 0, 1}, {1, 0, 0}),
              plate({1, 1, 0}, {0, 0, 1}, {2, 0, 0}), plate({1, 1, 0}, {0, 0, 1}, {0, 2, 0})});
  return {
      {"OpenBox", open_box({}, {5, 2, 2}), block({}, {5, 2, 2}), 1},
      {"Hopper", joined({cone, tube(1, 1, 3, sides)}), hopper, 2},
      {"PartsMeshedApart", joined({cone, tube(1, 1, 3, 2 * sides)}),
       turned({{0, 0}, {0.2, 0}, {1, 1}, {0, 1}}) + rod(1, 1, 3, 2 * sides), -1},
      {"ConcaveOpenings", ell, block({}, {3, 3, 1}) - block({1, 1, 0}, {3, 3, 1}), 2},
      {"TubeOnAFloor", joined({tube(1, 0, 2, sides), plate({-3, -3, 0}, {6, 0, 0}, {0, 6, 0})}),
       rod(1, 0, 2), 1},
      {"ShaftThroughOpenings", joined({tube(1, 0, 2, sides), cylinder(0.2, -1, 3, 7)}),
       rod(1, 0, 2) - rod(0.2, 0, 2, 7), 2},
      {"TwoSkinsAndASheet",
       joined({revolved({{0, 0}, {1, 0}, {1, 3}}, sides), tube(1.05, 0, 3, 16),
               plate({1.05, -2, -1}, {0, 4, 0}, {0, 0, 3})}),
       rod(1, 0, 3), 1},
  };
}

std::vector<Case> thick_cases() {
  const Mesh cup = revolved({{0, -0.2}, {1.2, -0.2}, {1.2, 2}, {1, 2}, {1, 0}, {0, 0}}, sides);
  const Outline pipe{{1, 0}, {1.2, 0}, {1.2, 3}, {1, 3}, {1, 0}};
  const Outline hopper{{0.2, 0}, {0.3, 0}, {0.3, 1}, {2.1, 2}, {2.1, 3},
                       {2, 3},   {2, 2},   {0.2, 1}, {0.2, 0}};
  Outline lipped{{0, -0.2}, {1.2, -0.2}};
  for (int i = 0; i <= 8; ++i) {
    const double angle = std::numbers::pi * i / 8;
    lipped.push_back({1.1 + 0.1 * std::cos(angle), 2 + 0.1 * std::sin(angle)});
  }
  lipped.insert(lipped.end(), {{1, 0}, {0, 0}});
  Outline within_lip(lipped.begin() + 6, lipped.end());
  within_lip.insert(within_lip.begin(), {0, 2.1});
  const Mesh trough = joined({box({-0.2, 0, -0.2}, {2.2, 5, 0}), box({-0.2, 0, 0}, {0, 5, 2}),
                              box({2, 0, -0.1}, {2.2, 5, 2})});
  return {
      {"Cup", cup, rod(1, 0, 2), 1},
      {"CupWithAStirrer", joined({cup, cylinder(0.2, 0.5, 3, 7)}),
       rod(1, 0, 2) - rod(0.2, 0.5, 2, 7), 1},
      {"Pipe", revolved(pipe, sides), rod(1, 0, 3), 2},
      {"SquarePipe", revolved(pipe, 4), rod(1, 0, 3, 4), 2},
      {"Funnel", revolved({{0.1, 0}, {0.12, 0}, {2.1, 2}, {2, 2}, {0.1, 0}}, sides),
       turned({{0, 0}, {0.1, 0}, {2, 2}, {0, 2}}), 2},
      {"HopperWithASpout", revolved(hopper, sides),
       turned({{0, 0}, {0.2, 0}, {0.2, 1}, {2, 2}, {2, 3}, {0, 3}}), 2},
      {"CupWithARoundLip", revolved(lipped, sides), turned(within_lip), 1, false},
      {"TroughOfPlates", trough, block({}, {2, 5, 2}), 3, false},
  };
}

class Vessel : public testing::TestWithParam<Case> {};

TEST_P(Vessel, HasItsExactCavity) {
  const Case& vessel = GetParam();
  const Cavity cavity = find_cavity(vessel.mesh, {});
  expect_fills(cavity, vessel.cavity);
  if (vessel.openings == 0) {
    EXPECT_THAT(cavity.notes, testing::Not(Contains(HasSubstr("capped"))));
  } else if (vessel.openings > 0) {
    EXPECT_THAT(cavity.notes, Contains(HasSubstr("capped " + std::to_string(vessel.openings))));
  }
}

TEST_P(Vessel, HasItWhenBadlyMeshedTiltedAndRounded) {
  const Case& vessel = GetParam();
  const Vec3 axis{1, 2, 3};
  const Vec3 shift{7, -3, 2};
  const double angle = vessel.has_rims ? 0.7 : 0;
  const Mesh mesh = rounded_to_floats(moved(rotated(mangled(vessel.mesh), axis, angle), shift));
  const auto holds = [&](Vec3 p) { return vessel.cavity.holds(rotated(p - shift, axis, -angle)); };
  expect_fills(find_cavity(mesh, {}), {vessel.cavity.volume, holds}, 1e-5);
}

const auto case_name = [](const auto& test) { return test.param.name; };
INSTANTIATE_TEST_SUITE_P(Closed, Vessel, testing::ValuesIn(closed_cases()), case_name);
INSTANTIATE_TEST_SUITE_P(Open, Vessel, testing::ValuesIn(open_cases()), case_name);
INSTANTIATE_TEST_SUITE_P(Thick, Vessel, testing::ValuesIn(thick_cases()), case_name);

TEST(Cavity, LiesFarFromTheOrigin) {
  const Vec3 far{4e6, -5e5, 300};
  const Cavity cavity = find_cavity(moved(tube(1, 0, 2, sides), far), {});
  const Space near = rod(1, 0, 2);
  expect_fills(cavity, {near.volume, [&](Vec3 p) { return near.holds(p - far); }}, 1e-8);
}

TEST(Cavity, JoinsUnweldedVertices) {
  Mesh mesh = cylinder(1, 0, 2, sides);
  std::mt19937_64 random(1);
  std::uniform_real_distribution jitter(-5e-7, 5e-7);
  for (Triangle& t : mesh) t = moved({t}, {jitter(random), jitter(random), jitter(random)})[0];
  const Cavity cavity = find_cavity(mesh, {});
  expect_fills(cavity, rod(1, 0, 2), 1e-5);
  EXPECT_THAT(cavity.notes, testing::IsEmpty());
}

TEST(Cavity, LeavesOutAShaftThatStandsOnRoundedSlivers) {
  const Mesh mesh = joined({cylinder(1, 0, 2, 256), cylinder(0.2, 0, 2, 7)});
  const double volume = (rod(1, 0, 2, 256) - rod(0.2, 0, 2, 7)).volume;
  for (int i = 4; i <= 6; ++i) {
    const Mesh tilted = rounded_to_floats(moved(rotated(mesh, {1, 2, 3}, 0.5 * i), {20, -25, 9}));
    EXPECT_NEAR(find_cavity(tilted, {}).volume / volume, 1, 1e-4) << i;
  }
}

TEST(Cavity, EndsAtASideOutletThroughTwoSkins) {
  Mesh mesh = revolved({{0, 0}, {1, 0}}, sides);
  std::vector<Mesh> outlets;
  for (const double radius : {1.0, 1.1}) {
    Mesh band = tube(radius, 1, 2, sides);
    outlets.emplace_back(band.begin(), band.begin() + 2);
    band.erase(band.begin(), band.begin() + 2);
    mesh = joined({mesh, tube(radius, 0, 1, sides), band, tube(radius, 2, 4, sides)});
  }
  const auto corners = [](const Mesh& q) { return std::array{q[0].a, q[0].b, q[0].c, q[1].c}; };
  const auto inner = corners(outlets[0]);
  const auto outer = corners(outlets[1]);
  for (int i = 0, j = 3; i < 4; j = i++) {
    mesh.insert(mesh.end(), {{inner[i], inner[j], outer[j]}, {inner[i], outer[j], outer[i]}});
  }
  const Space ring = rod(1.1, 1, 2) - rod(1, 1, 2);
  const auto in_outlet = [&](Vec3 p) {
    return ring.holds(p) && p.y > 0 && std::atan2(p.y, p.x) < 2 * std::numbers::pi / sides;
  };
  const Cavity cavity = find_cavity(mesh, {});
  expect_fills(cavity, rod(1, 0, 4) + Space{ring.volume / sides, in_outlet});
  EXPECT_THAT(cavity.notes, Contains(HasSubstr("capped 2 openings")));
}

TEST(Cavity, HasBoundsThatLeaveOutTheWall) {
  const Cavity cavity = find_cavity(joined({box({}, {8, 9, 7}), box({1, 1, 1}, {7, 8, 6})}), {});
  EXPECT_EQ(cavity.bounds, (Domain{.low = {1, 1, 1}, .high = {7, 8, 6}}));
}

TEST(Cavity, CountsTheVolumeBelowTheFillHeight) {
  const Mesh cone = revolved({{0, 5}, {1, 7}}, sides);
  const Mesh along_y = rotated(cone, {1, 0, 0}, -std::numbers::pi / 2);
  const double full = revolved_volume({{0, 5}, {1, 7}, {0, 7}}, sides);
  EXPECT_NEAR(find_cavity(cone, {.fill_height = 1}).volume, full / 8, 1e-12);
  EXPECT_NEAR(find_cavity(along_y, {.up = 1, .fill_height = 1}).volume, full / 8, 1e-12);
  EXPECT_NEAR(find_cavity(cone, {.fill_height = 3}).volume, full, 1e-12);
  const Mesh stepped = joined(
      {box({}, {4, 4, 4}), box({1, 1, 0}, {2, 2, 1}), plate({3, 1, 0}, {0, 2, 0}, {0, 0, 3})});
  EXPECT_NEAR(find_cavity(stepped, {.fill_height = 1}).volume, 15, 1e-12);
}

TEST(Cavity, IsTheWallIfAskedFor) {
  const Outline pipe{{1, 0}, {1.2, 0}, {1.2, 3}, {1, 3}, {1, 0}};
  expect_fills(find_cavity(revolved(pipe, sides), {.inside = Vec3{1.1, 0, 1}}), turned(pipe));
}

TEST(Cavity, MayBeNamedByAPointOnAnInnerRim) {
  const Mesh hopper = revolved({{0.2, 0}, {2, 1}, {2, 3}}, sides);
  expect_fills(find_cavity(hopper, {.inside = Vec3{0, 0, 1}}),
               turned({{0, 0}, {0.2, 0}, {2, 1}, {2, 3}, {0, 3}}));
}

/// The volumes that result from following each `--inside` in the refusal.
std::vector<double> volumes_offered(const Mesh& mesh) {
  std::vector<double> volumes;
  try {
    find_cavity(mesh, {});
  } catch (const InputError& error) {
    std::istringstream words(error.what());
    for (std::string word; words >> word;) {
      Vec3 p;
      char comma = 0;
      if (word != "--inside" || !(words >> p.x >> comma >> p.y >> comma >> p.z)) continue;
      volumes.push_back(find_cavity(mesh, {.inside = p}).volume);
    }
  }
  return volumes;
}

auto Are(const std::vector<double>& volumes) {
  return testing::Pointwise(testing::DoubleNear(1e-9), volumes);
}

TEST(UnclearCavity, OffersEachOfTwoVessels) {
  EXPECT_THAT(volumes_offered(joined({box({}, {2, 2, 2}), box({3, 0, 0}, {4, 1, 1})})),
              Are({8, 1}));
}

TEST(UnclearCavity, OffersBothSidesOfAPartition) {
  EXPECT_THAT(volumes_offered(joined({box({}, {5, 2, 2}), plate({2, 0, 0}, {0, 2, 0}, {0, 0, 2})})),
              Are({12, 8}));
}

TEST(UnclearCavity, OffersAVeryThickWallAndItsCore) {
  EXPECT_THAT(volumes_offered(joined({box({}, {10, 10, 10}), box({2, 2, 2}, {8, 8, 8})})),
              Are({784, 216}));
}

TEST(UnclearCavity, DoesNotFillAWallWhoseHollowCannotBeCapped) {
  const Mesh trough = joined({box({-0.1, 0, -0.1}, {2.1, 5, 0}), box({-0.1, 0, 0}, {0, 5, 2}),
                              box({2, 0, 0}, {2.1, 5, 2})});
  EXPECT_THAT([&] { find_cavity(rotated(trough, {1, 2, 3}, 0.7), {}); },
              Refuses("openings cannot be capped"));
}

TEST(UnclearCavity, RefusesAPointOutsideOrOnAWall) {
  const Mesh cone = revolved({{0, 0}, {1, 2}}, sides);
  const auto fill_from = [&](Vec3 p) { return [&, p] { find_cavity(cone, {.inside = p}); }; };
  EXPECT_THAT(fill_from({0.7, 0, 0.1}), Refuses("--inside 0.7,0,0.1 lies in no region"));
  EXPECT_THAT(fill_from({0.5, 0, 1}), Refuses("lies on a wall; pass --inside"));
}

TEST(UnclearCavity, RefusesWhatEnclosesNothing) {
  const Mesh sheet = plate({}, {1, 0, 0}, {0, 1, 0});
  for (const Mesh& mesh : {sheet, rotated(sheet, {1, 2, 3}, 0.7), Mesh{{{}, {}, {1, 1, 1}}}}) {
    EXPECT_THAT([&] { find_cavity(mesh, {}); }, Refuses("encloses nothing"));
  }
  EXPECT_THAT([] { find_cavity({}, {}); }, Refuses("measures 0 across"));
}

}  // namespace
}  // namespace grainpack::test
