// Measures, in the real programs, each number that a deck promises. The oracles are the closed
// forms of Hertz, Mindlin and Coulomb. With --gtest_output=json the figures are kept.
#include <numbers>

#include "dem/io/solvers/decks/scene.hpp"
#include "dem/mesh/cavity.hpp"
#include "tests/solvers/dem_program.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double mm = 1e-3;
constexpr Material rubbery{.young = 5e7, .poisson = 0.22, .gravity = 0};
constexpr double impact_speed = 0.1;

/// One contact, far from the others, in SI units.
struct Probe {
  std::string name;
  Index grain = 0;
  /// The second grain, if it is not a wall.
  std::optional<Index> other;
  /// The direction in which the first grain is pushed.
  Vec3 normal;
  /// R*.
  double radius = 0;
  /// How many times the force acts.
  int contacts = 1;

  Vec3 tangent() const { return normalized(cross(normal, {1, 2, 3})); }
  double yielding_bodies() const { return other ? 2 : 1; }
  double young() const {
    return rubbery.young / (1 - std::pow(rubbery.poisson, 2)) / yielding_bodies();
  }
  double shear() const {
    return rubbery.young / (2 * (1 + rubbery.poisson) * (2 - rubbery.poisson)) / yielding_bodies();
  }

  double speed(const Frame& frame) const {
    return dot(frame[grain].velocity - (other ? frame[*other].velocity : Vec3{}), normal);
  }
  double distance(const Frame& frame) const {
    return dot(frame[grain].grain.position - (other ? frame[*other].grain.position : Vec3{}),
               normal);
  }
};

class ContactLaws : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  void SetUp() override {
    if (!program.installed()) GTEST_SKIP() << program.name() << " is not installed";
  }

  Index add_grain(Vec3 centre, double radius, double density) {
    Packing& packing = report.packing;
    packing.grains.push_back({centre, radius});
    packing.ids.push_back(packing.count());
    packing.species.push_back(1 + packing.count() % 3);
    packing.densities.push_back(density);
    return packing.count() - 1;
  }

  /// Lengths are in mm here.
  Probe& add_wall_probe(const std::string& name, Vec3 point, Vec3 normal, double gap) {
    const Index grain = add_grain(point + (0.6 + gap) * normal, 0.6, 2500);
    return probes.emplace_back(Probe{name, grain, {}, normal, 0.6 * mm});
  }

  void add_cylinder_probes(double gap) {
    Container& container = report.packing.container;
    container = {find_container_kind("cylinder"), {3, {-10, -10, 0}, {10, 10, 20}}};
    add_wall_probe("floor", {5, -1, 0}, {0, 0, 1}, gap);
    add_wall_probe("ceiling", {5, -1, 20}, {0, 0, -1}, gap);
    // The middle of a side, where the wall is made of facets.
    const double angle = pi / round_wall_sides(scene_of(report).radius, scene_of(report), 512);
    const Vec3 outwards{std::cos(angle), std::sin(angle), 0};
    Probe& round = add_wall_probe("cylinder", 10 * outwards + Vec3{0, 0, 4}, -1 * outwards, gap);
    // LAMMPS counts the wall's mean curvature.
    if (program.name() == "lammps") round.radius = mm / (1 / 0.6 - 1 / 20.0);
  }

  void add_sphere_probes(double gap) {
    report.packing.container = {.kind = find_container_kind("sphere"),
                                .bounds = {3, {-10, -10, -2}, {10, 10, 18}},
                                .fill_height = 15};
    report.packing.state = State::stressed;
    add_wall_probe("lid", {3, 1, 13}, {0, 0, -1}, gap);
    const Vec3 outwards = normalized(Vec3{2, 3, -4});
    add_wall_probe("sphere", 10 * outwards + Vec3{0, 0, 8}, -1 * outwards, gap).radius =
        mm / (1 / 0.6 - 1 / 10.0);
  }

  void add_mesh_probes(double gap) {
    const auto tilted = [](const auto& thing) {
      return rotated(thing, normalized(Vec3{1, 2, 0}), 0.4);
    };
    const auto cavity =
        std::make_shared<Cavity>(find_cavity(tilted(box({-9, -9, 0}, {9, 9, 18})), {}));
    report.packing.container = {
        .kind = find_container_kind("mesh"), .bounds = cavity->bounds, .cavity = cavity};
    add_wall_probe("facet", tilted(Vec3{5, 1, 0}), tilted(Vec3{0, 0, 1}), gap);
    // The middle of a face lies on the edge between its two triangles, and YADE counts both.
    add_wall_probe("edge", tilted(Vec3{0, 0, 0}), tilted(Vec3{0, 0, 1}), gap).contacts =
        program.name() == "yade" ? 2 : 1;
  }

  /// Writes a bed in which every probe is `gap` from touching.
  void arrange(double gap) {
    // The larger grain is so light that it sets the time step.
    const Vec3 normal = normalized(Vec3{2, -1, 2});
    const Index small = add_grain(Vec3{0, 0, 9} + (1.3 + gap / mm) * normal, 0.5, 7800);
    const Index large = add_grain({0, 0, 9}, 0.8, 900);
    probes.push_back({"pair", small, large, normal, mm * 0.5 * 0.8 / 1.3});
    if (walls == "cylinder") add_cylinder_probes(gap / mm);
    if (walls == "sphere") add_sphere_probes(gap / mm);
    if (walls == "mesh") add_mesh_probes(gap / mm);
    program.write(report);
  }

  /// Each probe's first grain moves towards its contact, and spins so that it slips there.
  std::vector<Motion> motions(double speed, double slip) const {
    std::vector<Motion> all(report.packing.count());
    for (const Probe& probe : probes) {
      const double radius = mm * report.packing.grains[probe.grain].radius;
      all[probe.grain] = {-speed * probe.normal,
                          slip / radius * cross(probe.normal, probe.tangent())};
    }
    return all;
  }

  double mass(Index i) const {
    return report.packing.densities[i] * 4 / 3 * pi *
           std::pow(mm * report.packing.grains[i].radius, 3);
  }

  /// A tenth of the Rayleigh time of the light grain.
  static double time_step() {
    const double shear_modulus = rubbery.young / (2 * (1 + rubbery.poisson));
    return 0.1 * pi * 0.8 * mm * std::sqrt(900 / shear_modulus) /
           (0.1631 * rubbery.poisson + 0.8766);
  }

  static void expect_measured(const std::string& what, double measured, double expected,
                              double tolerance) {
    RecordProperty(what, fmt::format("{:.5g} for {:.5g}", measured, expected));
    EXPECT_NEAR(measured, expected, tolerance) << what;
  }

  static void expect_ratio(const std::string& what, double measured, double expected,
                           double tolerance) {
    expect_measured(what, measured / expected, 1, tolerance);
  }

  /// So long that every impact is over, and the first steps are free flight.
  static constexpr int impact_steps = 250;
  static double flight() { return 3.5 * time_step() * impact_speed; }

  DemProgram program{std::get<0>(GetParam())};
  const std::string walls = std::get<1>(GetParam());
  PackingReport report{.packing = {.unit = *find_unit("mm")}, .material = rubbery};
  std::vector<Probe> probes;
};

TEST_P(ContactLaws, AGrainReboundsWithTheRestitution) {
  arrange(flight());
  for (const std::optional<double> asked : {std::optional<double>(), {0.12}, {0.9}}) {
    const std::vector<Frame> frames = program.run({.restitution = asked,
                                                   .motions = motions(impact_speed, 0),
                                                   .steps = impact_steps,
                                                   .steps_per_frame = impact_steps});
    const double restitution = asked.value_or(0.5);
    for (const Probe& probe : probes) {
      const double measured = probe.speed(frames.back()) / impact_speed;
      const std::string what = fmt::format("restitution {} {}", restitution, probe.name);
      if (probe.contacts == 1) {
        expect_measured(what, measured, restitution, 0.008);
      } else {
        // Two contacts have sqrt(2) times the damping ratio of one.
        expect_measured(what, measured,
                        restitution == 0.12  ? 0.066
                        : restitution == 0.5 ? 0.39
                                             : 0.86,
                        0.008);
      }
    }
  }
}

TEST_P(ContactLaws, ASlidingImpactTakesHertzsTimeAndObeysCoulomb) {
  arrange(flight());
  constexpr double friction = 0.3;
  // So much slip outlasts the impact.
  const std::vector<Frame> frames = program.run({.restitution = 1,
                                                 .friction = friction,
                                                 .motions = motions(impact_speed, 8 * impact_speed),
                                                 .steps = impact_steps});
  for (const Probe& probe : probes) {
    const auto overlap = [&](std::size_t step) {
      return probe.distance(frames[0]) - probe.distance(frames[step]) - flight();
    };
    expect_ratio("time step", (overlap(2) - overlap(1)) / impact_speed, time_step(), 5e-4);

    std::size_t last = 4;
    while (last + 2 < frames.size() && overlap(last + 1) > 0) ++last;
    const double end = last + overlap(last) / (overlap(last) - overlap(last + 1));
    const double reduced_mass =
        1 / (1 / mass(probe.grain) + (probe.other ? 1 / mass(*probe.other) : 0));
    const double deepest =
        std::pow(15 * reduced_mass * impact_speed * impact_speed /
                     (16 * probe.contacts * probe.young() * std::sqrt(probe.radius)),
                 0.4);
    expect_ratio("contact time " + probe.name, (end - 3.5) * time_step(),
                 2.9432 * deepest / impact_speed, 0.005);

    const Vec3 change = frames.back()[probe.grain].velocity - frames[0][probe.grain].velocity;
    expect_measured("friction " + probe.name,
                    dot(change, probe.tangent()) / dot(change, probe.normal), friction, 0.002);
  }
}

TEST_P(ContactLaws, APressedContactHasTheStiffnessOfHertzAndMindlin) {
  constexpr double overlap = 2e-3 * mm;
  arrange(-overlap);
  // The steps are so short that the overlap stays, and the slip so slow that the contact sticks.
  constexpr double share = 0.01;
  constexpr double slip = 0.1;
  const std::vector<Frame> frames = program.run({.restitution = 1,
                                                 .friction = 0.5,
                                                 .motions = motions(0, slip),
                                                 .step_share = share,
                                                 .steps = 5});
  for (const Probe& probe : probes) {
    const auto force = [&](int step) {
      return 1.0 / probe.contacts * frames[step][probe.grain].force;
    };
    const double contact_radius = std::sqrt(probe.radius * overlap);
    expect_ratio("normal force " + probe.name, dot(force(2), probe.normal),
                 4.0 / 3 * probe.young() * contact_radius * overlap, 1e-3);
    expect_ratio("tangential stiffness " + probe.name,
                 dot(force(4) - force(3), probe.tangent()) / (slip * share * time_step()),
                 8 * probe.shear() * contact_radius, 0.01);
  }
}

class ContactLawsOnAFloor : public ContactLaws {};

TEST_P(ContactLawsOnAFloor, ASlidingGrainSlowsByFrictionTimesGravity) {
  constexpr double gravity = 7;
  report.material.gravity = gravity;
  report.packing.container = {.bounds = {3, {}, {20, 20, 20}}};
  const Index grain = add_grain({5, 12, 0.8}, 0.8, 900);
  const double stiffness = 4.0 / 3 * Probe().young() * std::sqrt(0.8 * mm);
  report.packing.grains[grain].position.z -=
      std::pow(mass(grain) * gravity / stiffness, 2.0 / 3) / mm;
  program.write(report);
  const std::vector<Frame> frames =
      program.run({.motions = {{{0.2, 0, 0}, {}}}, .steps = 1000, .steps_per_frame = 500});
  const double slowing = frames[1][grain].velocity.x - frames[2][grain].velocity.x;
  expect_measured("friction", slowing / (500 * time_step() * gravity), 0.5, 0.002);
}

class LammpsWalls : public ContactLaws {};

TEST_P(LammpsWalls, KeepTheirRestitutionFromRunToRunAndLeaveNothingBehind) {
  arrange(flight());
  const std::vector<Frame> frames = program.run({.restitution = 0.8,
                                                 .commands = "run 0\nrun 0\nunfix round\nrun 0\n",
                                                 .motions = motions(impact_speed, 0),
                                                 .steps = impact_steps,
                                                 .steps_per_frame = impact_steps});
  for (const Probe& probe : probes) {
    EXPECT_NEAR(probe.speed(frames.back()) / impact_speed, probe.name == "cylinder" ? -1 : 0.8,
                0.008)
        << probe.name;
  }
  EXPECT_THAT(
      [&] { program.run({.restitution = 0}); },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("ERROR: restitution must")));
}

/// The LAMMPS deck has no mesh walls, and in the others a sphere is a mesh.
std::vector<std::tuple<std::string, std::string>> programs_with(
    const std::vector<std::string>& walls) {
  std::vector<std::tuple<std::string, std::string>> cases;
  for (const std::string& program : dem_programs()) {
    for (const std::string& wall : walls) {
      if (wall != (program == "lammps" ? "mesh" : "sphere")) cases.emplace_back(program, wall);
    }
  }
  return cases;
}

std::string case_name(const testing::TestParamInfo<ContactLaws::ParamType>& test) {
  return std::get<0>(test.param) + "_" + std::get<1>(test.param);
}

INSTANTIATE_TEST_SUITE_P(, ContactLaws,
                         testing::ValuesIn(programs_with({"cylinder", "sphere", "mesh"})),
                         case_name);
INSTANTIATE_TEST_SUITE_P(, LammpsWalls,
                         testing::Values(ContactLaws::ParamType{"lammps", "cylinder"}), case_name);
INSTANTIATE_TEST_SUITE_P(, ContactLawsOnAFloor, testing::ValuesIn(programs_with({"box"})),
                         case_name);

}  // namespace
}  // namespace grainpack::test
