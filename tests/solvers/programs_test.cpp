// Runs whole beds, through their files and decks, in the real programs.
#include <numbers>

#include "dem/mesh/cavity.hpp"
#include "dem/protocols/generate.hpp"
#include "tests/solvers/dem_program.hpp"
#include "tests/solvers/format_named.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

constexpr int steps = 1000;
constexpr Material material{.density = 1900, .young = 2e6, .poisson = 0.25, .gravity = 7};

struct Bed {
  std::string name;
  Container container;
  std::string unit;
  Index count;
};

Container hopper() {
  const auto cavity = std::make_shared<Cavity>(
      find_cavity(revolved({{0, 0}, {2, 0}, {4, 3}, {4, 6}, {0, 6}}, 12), {}));
  return {.kind = find_container_kind("mesh"), .bounds = cavity->bounds, .cavity = cavity};
}

Bed bed_named(const std::string& name) {
  if (name == "periodic")
    return {name, {.bounds = {3, {}, {6, 7, 6}, {true, true, true}}}, "m", 130};
  if (name == "walled") return {name, {.bounds = {3, {}, {6, 7, 9}}, .fill_height = 6}, "mm", 125};
  if (name == "slab") return {name, {.bounds = {3, {}, {6, 7, 6}, {true, true, false}}}, "um", 135};
  if (name == "plane") return {name, {.bounds = {2, {}, {12, 9, 0}, {true}}, .up = 1}, "cm", 66};
  if (name == "disc")
    return {name, {find_container_kind("sphere"), {2, {-5, -5, 0}, {5, 5, 0}}, 1}, "mm", 48};
  if (name == "tube") {
    return {name,
            {find_container_kind("cylinder"), {3, {-3, -3, 0}, {3, 3, 7}, {false, false, true}}},
            "in",
            98};
  }
  if (name == "sphere")
    return {name, {find_container_kind("sphere"), {3, {-3, -3, -3}, {3, 3, 3}}}, "mm", 45};
  return {name, hopper(), "mm", 90};
}

/// Its grains are swollen, so that they press on each other and on the walls.
PackingReport pressed(const Bed& bed) {
  const Job job{
      .unit = *find_unit(bed.unit),
      .sizes = {{{.low = 1, .high = 1.5, .share = 1}}, Basis::number, bed.container.dim()},
      .container = bed.container,
      .fit = Fit::none,
      .count = bed.count};
  PackingReport report{.packing = generate(job, *lm::make_executor(lm::Backend::serial, 1)).packing,
                       .material = material};
  Packing& packing = report.packing;
  for (Grain& grain : packing.grains) grain.radius *= 1.05;
  for (Index i = 0; i < packing.count(); ++i) {
    packing.ids[i] = 3 * i + 2;
    // One bed is plain. In the others species 2 has no grains, or else species 1 has none.
    if (bed.name == "sphere") continue;
    packing.species.push_back(i % 2 == 0                                     ? 3
                              : bed.name == "slab" || bed.name == "periodic" ? 2
                                                                             : 1);
    packing.densities.push_back(std::array{1100, 2650, 4300}[i % 3]);
  }
  return report;
}

/// From b to the nearest image of a.
Vec3 offset(const Domain& bounds, Vec3 a, Vec3 b) {
  Vec3 between = a - b;
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.periodic[axis]) between[axis] = std::remainder(between[axis], bounds.extent()[axis]);
  }
  return between;
}

/// To the nearest wall, in the packing's unit. Negative outside a box or a round wall.
double wall_distance(const Container& container, Vec3 at) {
  if (container.cavity) return brute_distance(container.cavity->walls, at);
  const Domain& bounds = container.bounds;
  const int round = container.round_axes();
  double distance = round == 0 ? 1e9 : bounds.high.x - norm({at.x, at.y, round == 3 ? at.z : 0});
  for (int axis = round; axis < bounds.dim; ++axis) {
    if (bounds.periodic[axis]) continue;
    distance = std::min({distance, at[axis] - bounds.low[axis], bounds.high[axis] - at[axis]});
  }
  return distance;
}

double mass_of(const Packing& packing, Index i) {
  const double radius = packing.unit.metres() * packing.grains[i].radius;
  return packing.density_of(i, material) * 4 / 3 * std::numbers::pi * std::pow(radius, 3);
}

/// Hertz's force between two bodies of the material.
double hertz(double reduced_radius, double overlap) {
  const double modulus = material.young / (2 * (1 - material.poisson * material.poisson));
  return 4.0 / 3 * modulus * std::sqrt(reduced_radius) * std::pow(overlap, 1.5);
}

struct Load {
  /// The weight, and the push of the other grains.
  Vec3 force;
  int across_faces = 0;
};

Load load_on(const Packing& packing, Index i, double gravity) {
  const Grain& grain = packing.grains[i];
  const double metres = packing.unit.metres();
  Load load{-gravity * mass_of(packing, i) * unit_vector(packing.container.up)};
  for (const Grain& other : packing.grains) {
    const Vec3 between = offset(packing.container.bounds, grain.position, other.position);
    const double overlap = grain.radius + other.radius - norm(between);
    if (&other == &grain || overlap <= 0) continue;
    const double reduced = grain.radius * other.radius / (grain.radius + other.radius);
    load.force = load.force + hertz(reduced * metres, overlap * metres) / norm(between) * between;
    load.across_faces += norm(grain.position - other.position) > 2 * norm(between) ? 1 : 0;
  }
  return load;
}

/// The push of a box's walls. They are rigid, so only one of the two bodies yields.
Vec3 push_of_box(const Packing& packing, const Grain& grain) {
  const Domain& bounds = packing.container.bounds;
  const double metres = packing.unit.metres();
  const auto push = [&](double distance) {
    return 2 * hertz(grain.radius * metres, std::max(grain.radius - distance, 0.0) * metres);
  };
  Vec3 force;
  for (int axis = 0; axis < bounds.dim; ++axis) {
    if (bounds.periodic[axis]) continue;
    const double at = grain.position[axis];
    force[axis] = push(at - bounds.low[axis]) - push(bounds.high[axis] - at);
  }
  return force;
}

class RealProgram : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override {
    if (!program.installed()) GTEST_SKIP() << program.name() << " is not installed";
    report = pressed(bed_named(bed));
    program.write(report, fmt::format("it's a $x ${{y}} #1 \\ & {}.v2.grains",
                                      program.name() == "lammps" ? "bed" : "b\u00e9d"));
  }

  /// The LAMMPS deck stands a box in for a mesh.
  bool has_walls() const { return program.name() != "lammps" || bed != "mesh"; }

  void expect_same_grains(const Frame& start) const {
    const Packing& packing = report.packing;
    const double metres = packing.unit.metres();
    for (Index i = 0; i < packing.count(); ++i) {
      const Grain& grain = packing.grains[i];
      EXPECT_LT(norm(1 / metres * start[i].grain.position - grain.position), 1e-12);
      EXPECT_NEAR(start[i].grain.radius / metres, grain.radius, 1e-12);
      EXPECT_NEAR(start[i].mass / mass_of(packing, i), 1, 1e-12);
      EXPECT_EQ(start[i].species, packing.species_of(i));
      EXPECT_EQ(start[i].id, program.name() == "yade" ? i : packing.ids[i]);
    }
  }

  void expect_hertz_forces(const Frame& start) const {
    const Packing& packing = report.packing;
    const Container& container = packing.container;
    const bool falls = has_walls() && !container.bounds.periodic[container.up];
    const double typical = hertz(packing.unit.metres(), 0.01 * packing.unit.metres());
    int across_faces = 0;
    int on_walls = 0;
    for (Index i = 0; i < packing.count(); ++i) {
      const Grain& grain = packing.grains[i];
      const Load load = load_on(packing, i, falls ? material.gravity : 0);
      const Vec3 rest = start[i].force - load.force;
      const double distance = wall_distance(container, grain.position);
      if (container.kind->name == "box") {
        EXPECT_LT(norm(rest - push_of_box(packing, grain)), 1e-6 * typical) << "grain " << i + 1;
      }
      if (distance > grain.radius) {
        EXPECT_LT(norm(rest), 1e-9 * typical) << "grain " << i + 1;
        across_faces += load.across_faces;
      } else if (has_walls() && distance < 0.975 * grain.radius) {
        ASSERT_GT(norm(rest), 0.01 * typical) << "no wall pushes grain " << i + 1;
        EXPECT_GT(wall_distance(container, grain.position + 1e-3 / norm(rest) * rest), distance);
        ++on_walls;
      }
    }
    const std::array<bool, 3>& periodic = container.bounds.periodic;
    EXPECT_EQ(across_faces > 0, periodic[0] || periodic[2]);
    EXPECT_EQ(on_walls > 0, has_walls() && bed != "periodic");
  }

  /// A missing wall lets grains out, and too long a step shoots them through each other.
  void expect_held(const Frame& end) const {
    const Packing& packing = report.packing;
    const Container& container = packing.container;
    const double per_metre = 1 / packing.unit.metres();
    double moved = 0;
    for (Index i = 0; i < packing.count(); ++i) {
      const Vec3 at = per_metre * end[i].grain.position;
      const double radius = packing.grains[i].radius;
      moved = std::max(moved, norm(offset(container.bounds, at, packing.grains[i].position)));
      EXPECT_TRUE(!has_walls() || wall_distance(container, at) > 0.7 * radius) << "grain " << i + 1;
      EXPECT_TRUE(container.dim() == 3 || at.z == 0);
      for (Index j = 0; j < i; ++j) {
        const double apart = norm(offset(container.bounds, at, per_metre * end[j].grain.position));
        ASSERT_GT(apart, 0.85 * (radius + packing.grains[j].radius));
      }
    }
    EXPECT_GT(moved, 0.05);
  }

  /// Our reader against the program's own writer.
  void expect_read_back(std::string_view format, std::string_view file, const Frame& end,
                        double tolerance) const {
    const ParsedFile stored = format_named(format).read(program.folder() / file);
    ASSERT_EQ(stored.grains.size(), end.size()) << file;
    Domain bounds = report.packing.container.bounds;
    bounds.high = bounds.low + report.packing.unit.metres() * bounds.extent();
    for (std::size_t i = 0; i < end.size(); ++i) {
      const Grain& grain = end.at(format == "yade" ? i : stored.ids[i] / 3).grain;
      EXPECT_NEAR(stored.grains[i].radius / grain.radius, 1, tolerance) << file;
      EXPECT_LT(norm(offset(bounds, stored.grains[i].position, grain.position)) / grain.radius,
                100 * tolerance)
          << file;
    }
  }

  DemProgram program{std::get<0>(GetParam())};
  const std::string bed = std::get<1>(GetParam());
  PackingReport report;
};

TEST_P(RealProgram, LoadsAndStepsTheBed) {
  const std::vector<Frame> frames = program.run({.steps = steps, .steps_per_frame = steps});
  ASSERT_EQ(frames.size(), 2);
  const Frame& start = frames.front();
  const Frame& end = frames.back();
  ASSERT_EQ(std::ssize(start), report.packing.count());
  ASSERT_EQ(std::ssize(end), report.packing.count());
  expect_same_grains(start);
  expect_hertz_forces(start);
  expect_held(end);
  EXPECT_EQ(program.folder().read("log").find("no mesh walls") == std::string::npos, has_walls());
  if (program.takes_commands()) {
    expect_read_back("dump", "frames.dump", end, 1e-14);
    expect_read_back("data", "saved.data", end, 1e-14);
  } else if (program.name() == "yade" && bed == "periodic") {
    // YADE saves six digits.
    expect_read_back("yade", "saved.txt", end, 1e-5);
    expect_read_back("yade", "exported.txt", end, 1e-5);
  }
}

INSTANTIATE_TEST_SUITE_P(, RealProgram,
                         testing::Combine(testing::ValuesIn(dem_programs()),
                                          testing::Values("periodic", "walled", "slab", "plane",
                                                          "disc", "tube", "sphere", "mesh")),
                         [](const auto& test) {
                           return std::get<0>(test.param) + "_" + std::get<1>(test.param);
                         });

}  // namespace
}  // namespace grainpack::test
