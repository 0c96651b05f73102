// LAMMPS decks that go on to run a laboratory test.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dem/io/solvers/bonds.hpp"
#include "dem/io/solvers/cell.hpp"
#include "dem/io/solvers/decks/lab_test.hpp"
#include "dem/io/solvers/decks/lammps_deck.hpp"
#include "dem/io/solvers/solvers.hpp"

namespace grainpack {
namespace {

/// The contacts between grains damp enough, so these walls need no dashpots in any version.
constexpr std::string_view undamped_wall_law =
    "wall/gran/region granular hertz ${wall_kn@} 0 &\n  tangential mindlin ${wall_kt@} 1 "
    "${wall_friction@} damping velocity region ";

/// Each axis has a length, which moves at a speed from where it was at the step `since`.
std::string length_commands(const ConfinedTest& cell) {
  std::string text =
      "\n# The specimen's lengths change at these speeds. Each round of the test sets them "
      "anew.\nvariable since equal 0\n";
  for (int axis = 0; axis < 3; ++axis) {
    text += fmt::format(R"(variable {0}_speed equal 0
variable {0}_grown equal 0
variable {0}_growth equal v_{0}_grown+v_{0}_speed*(step-v_since)*dt
variable {0}_length equal {1}+v_{0}_growth
)",
                        "xyz"[axis], cell.lengths[axis]);
  }
  return text;
}

std::string moving_wall_commands(const Scene& scene) {
  std::string text;
  for (const DeckMaterial& own : scene.materials)
    text += own.fill(has_walls(scene.container) ? lammps_wall_stiffness : "");
  const auto fixes = [&](const std::string& region) {
    return wall_fixes(scene, region, std::string(undamped_wall_law) + region);
  };
  for (const auto& [axis, at, facing] : scene.flat_walls) {
    Vec3 point = scene.centre;
    point[axis] = at;
    const Vec3 normal = Vec3{} + facing * unit_vector(axis);
    const std::string name = fmt::format("{}{}", "xyz"[axis], facing > 0 ? "low" : "high");
    std::array<std::string, 3> move{"NULL", "NULL", "NULL"};
    move[axis] = fmt::format("v_{}_shift", name);
    text += fmt::format(R"(variable {0}_shift equal {1}*v_{2}_growth
region {0} plane {3} {4} {5} {6} {7} {8} side in move {9} units box
{10})",
                        name, -0.5 * facing, "xyz"[axis], point.x, point.y, point.z, normal.x,
                        normal.y, normal.z, fmt::join(move, " "), fixes(name));
  }
  if (scene.container.round_axes() == 0) return text;
  return text + fmt::format(R"(variable radius equal v_x_length/2
region round cylinder z {} {} v_radius INF INF side in units box
{})",
                            scene.centre.x, scene.centre.y, fixes("round"));
}

std::string deform_commands(const Scene& scene) {
  if (!scene.has_periodic_axis()) return "";
  std::string text = "fix cell all deform 1";
  for (int axis = 0; axis < scene.box.dim; ++axis) {
    if (scene.box.periodic[axis])
      text += fmt::format(" {0} variable v_{0}_growth v_{0}_speed", "xyz"[axis]);
  }
  return text + " remap v units box\n";
}

std::string stress_commands(const Scene& scene, const ConfinedTest& cell) {
  std::string text = fmt::format(R"(
# Stresses come from the contacts between grains, which end short of any wall.
compute virial all pressure NULL pair{}
variable volume equal {}*v_x_length*v_y_length*v_z_length
)",
                                 scene.has_clumps() ? " fix" : "", cell.shape);
  for (int axis = 0; axis < scene.box.dim; ++axis) {
    text +=
        fmt::format("variable {0}_stress equal c_virial[{1}]*vol/v_volume/(1-{2}/v_{0}_length)\n",
                    "xyz"[axis], axis + 1, cell.wall_gap[axis]);
  }
  return text + fmt::format(R"(variable strain equal (0-v_{0}_growth)/{1}
variable stress equal v_{0}_stress
variable lateral_stress equal (v_{2}_stress+v_{3}_stress)/2
variable void_ratio equal v_volume/{4}-1
)",
                            "xyz"[cell.axis], cell.lengths[cell.axis], "xyz"[cell.sides.front()],
                            "xyz"[cell.sides.back()], cell.solids);
}

/// The first part is set once, and the second in each round.
std::pair<std::string, std::string> servo_commands(const Scene& scene, const ConfinedTest& cell) {
  if (!cell.holds_sides) return {};
  const bool is_round = scene.container.round_axes() > 0;
  std::string once = "# A servo keeps the stress on the sides.\n";
  std::string each;
  for (const int side : cell.sides) {
    const char x = "xyz"[side];
    const double goal = is_round ? (cell.stress.x + cell.stress.y) / 2 : cell.stress[side];
    once += fmt::format(R"(variable {0}_goal index {1:.6g}
variable {0}_cure equal (v_{2}_stress-v_{0}_goal)/{3:.4g}*v_{0}_length/(v_round*dt)
variable {0}_drift equal 0
)",
                        x, goal, is_round ? "lateral" : std::string(1, x), cell.modulus);
    each += fmt::format(R"(variable {0}_drift equal $(v_{0}_drift+{1}*v_{0}_cure)
variable {0}_speed equal $(v_{0}_drift+{2}*v_{0}_cure)
)",
                        x, ConfinedTest::integral_gain, ConfinedTest::proportional_gain);
  }
  return {once, each};
}

std::string curve_opening(const Scene& scene, const std::string& curve_word) {
  return fmt::format(
      R"deck(thermo_style custom step v_strain v_stress v_lateral_stress v_void_ratio ke
thermo 0
# dump frames all custom 10000 frames.dump {2} x y z radius vx vy vz
run 0 post no
print "{1}" file {0} screen no
echo none
label round
print "$(v_strain:%.6g),$(v_stress:%.6g),$(v_lateral_stress:%.6g),$(v_void_ratio:%.6f)" &
  append {0} screen no
)deck",
      curve_word, test_columns, dumped_numbers(scene));
}

constexpr std::string_view curve_ending = R"(run ${round} pre no post no
jump SELF round
label done
echo log
)";

std::string confined_deck(LabTest test, const Scene& scene, const PackingReport& report,
                          const std::string& data_word, const std::string& curve_word,
                          const std::string& masses_word) {
  const ConfinedTest cell = confined_test(test, scene, report);
  const auto [servo, steering] = servo_commands(scene, cell);
  return fmt::format(
      R"({opening}{lengths}{walls}
{neighbors}{wind_up}{motion}{deform}
# The {name} test. It ends at the first of these two, along {axis}.
variable final_strain index {final_strain}
variable final_stress index {final_stress:.6g}
variable strain_rate index {rate:.4g}
# The steps between two rows of the curve.
variable round equal ceil({round_time:.4g}/dt)
{stresses}{servo}{curve}if "${{strain}} >= ${{final_strain}} || ${{stress}} >= ${{final_stress}}" then "jump SELF done"
variable x_grown equal ${{x_growth}}
variable y_grown equal ${{y_growth}}
variable z_grown equal ${{z_growth}}
variable since equal $(step)
# The speed rises gently, so that no shock runs through the specimen.
variable {axis}_speed equal $(-v_strain_rate*{height}*(1-exp(-(step+v_round)*dt/{ramp_time:.4g})))
{steering}{ending})",
      fmt::arg("opening", lammps_opening(widened(scene), data_word)),
      fmt::arg("lengths", length_commands(cell)), fmt::arg("walls", moving_wall_commands(scene)),
      fmt::arg("neighbors", neighbor_commands(scene, report)),
      fmt::arg("wind_up", wind_up_commands(report, lammps_no_spin)),
      fmt::arg("motion", motion_commands(scene, masses_word)),
      fmt::arg("deform", deform_commands(scene)),
      fmt::arg("name", lab_test_names[static_cast<int>(test)]), fmt::arg("axis", "xyz"[cell.axis]),
      fmt::arg("final_strain", cell.final_strain), fmt::arg("final_stress", cell.final_stress),
      fmt::arg("rate", cell.strain_rate), fmt::arg("round_time", cell.round_time),
      fmt::arg("stresses", stress_commands(scene, cell)), fmt::arg("servo", servo),
      fmt::arg("curve", curve_opening(scene, curve_word)),
      fmt::arg("height", cell.lengths[cell.axis]), fmt::arg("ramp_time", cell.ramp_time),
      fmt::arg("steering", steering), fmt::arg("ending", curve_ending));
}

constexpr std::string_view bonded_atoms =
    R"(# This needs the package BPM, which came with the LAMMPS of 4 May 2022.
atom_style bpm/sphere
special_bonds lj 0 1 1 coul 1 1 1
)";

/// Stiffnesses, strengths and dampings: for stretching, shearing, twisting and bending in turn.
std::string bond_commands(const PackingReport& report) {
  std::string text = fmt::format(R"(
# The cement has the grains' Young's modulus, and this strength in tension and in shear.
variable strength index $({}*v_young)
# A bond is a beam of radius r and length l, which follow from its grains.
variable area equal PI*v_r^2
variable kn equal v_young*v_area/v_l
variable ks equal v_kn/{}
variable most equal v_strength*v_area
variable eta equal 0.2*sqrt(v_kn*{}*v_area*v_r)
variable kt equal v_ks*v_r^2/2
variable kb equal v_kn*v_r^2/4
variable most_t equal v_most*v_r/2
variable most_b equal v_most*v_r/4
variable eta_r equal v_eta*v_r^2/4
bond_style bpm/rotational
)",
                                 UnconfinedTest::strength_share, UnconfinedTest::stiffness_ratio,
                                 report.material.density);
  const std::vector<BondType> types = bonds_of(report).types;
  for (std::size_t type = 0; type < types.size(); ++type) {
    text += fmt::format(R"(variable r equal {:.6g}
variable l equal {:.6g}
bond_coeff {} ${{kn}} ${{ks}} ${{kt}} ${{kb}} ${{most}} ${{most}} ${{most_t}} ${{most_b}} &
  ${{eta}} ${{eta}} ${{eta_r}} ${{eta_r}}
)",
                        types[type].radius, types[type].length, type + 1);
  }
  return text;
}

std::string unconfined_deck(const Scene& scene, const PackingReport& report,
                            const std::string& data_word, const std::string& curve_word) {
  const UnconfinedTest test = unconfined_test(scene, report.packing);
  const double height = test.lengths[test.axis];
  const double volume = test.shape * test.lengths.x * test.lengths.y * test.lengths.z;
  std::array<std::string_view, 3> held{"NULL", "NULL", "NULL"};
  held[test.axis] = "0";
  std::vector<std::string> spreads;
  spreads.reserve(test.sides.size());
  for (const int side : test.sides) spreads.push_back(fmt::format("c_spread[{}]", side + 1));
  return fmt::format(
      R"deck({opening}{bonds}
{neighbors}comm_modify cutoff {reach:.4g}
fix motion all nve/bpm/sphere
{plane}timestep $({step_share}*v_timestep)

# The unconfined test. The ends of the specimen are its grips, and may spread sideways.
variable in_low atom {axis}<{low}
variable in_high atom {axis}>{high}
group low variable in_low
group high variable in_high
fix low low setforce {held}
fix high high setforce {held}
variable crossing_time equal {height}*sqrt({density}/v_young)
variable strain_rate index $(v_strength/v_young/({crossings}*v_crossing_time))
variable final_strain index $({most_strains}*v_strength/v_young)
variable speed equal v_strain_rate*({high}-({low}))/2
velocity all ramp v{axis} ${{speed}} -${{speed}} {axis} {low} {high} units box
# The steps between two rows of the curve.
variable round equal ceil(v_crossing_time/({rows}*dt))

compute spread all gyration
variable section equal sqrt({spreads})
thermo_style custom step v_section
run 0 post no
variable strain equal v_strain_rate*step*dt
variable stress equal (f_high[{component}]-f_low[{component}])/(2*{area})
variable lateral_stress equal 0
variable void_ratio equal {bulk}*(1-v_strain)*v_section/${{section}}-1
variable peak equal 0
{curve}if "${{stress}} > ${{peak}}" then "variable peak equal ${{stress}}"
if "${{strain}} >= ${{final_strain}}" then "jump SELF done"
if "$(step*dt/v_crossing_time) > 2 && ${{stress}} < $({residual}*v_peak)" then "jump SELF done"
{ending})deck",
      fmt::arg("opening", lammps_opening(widened(scene), data_word, bonded_atoms)),
      fmt::arg("bonds", bond_commands(report)),
      fmt::arg("neighbors", neighbor_commands(scene, report)),
      fmt::arg("reach", 1.6 * scene.most_diameter),
      fmt::arg("plane", scene.box.dim == 2 ? "fix plane all enforce2d\n" : ""),
      fmt::arg("step_share", UnconfinedTest::step_share), fmt::arg("axis", "xyz"[test.axis]),
      fmt::arg("low", test.low_grip), fmt::arg("high", test.high_grip),
      fmt::arg("held", fmt::to_string(fmt::join(held, " "))), fmt::arg("height", height),
      fmt::arg("density", report.material.density),
      fmt::arg("crossings", UnconfinedTest::crossings),
      fmt::arg("most_strains", UnconfinedTest::most_breaking_strains),
      fmt::arg("rows", UnconfinedTest::rows_per_crossing),
      fmt::arg("spreads", fmt::to_string(fmt::join(spreads, "*"))),
      fmt::arg("component", test.axis + 1), fmt::arg("area", volume / height),
      fmt::arg("bulk", volume / test.solids), fmt::arg("curve", curve_opening(scene, curve_word)),
      fmt::arg("residual", UnconfinedTest::residual_share), fmt::arg("ending", curve_ending));
}

}  // namespace

void add_lammps_test(const std::filesystem::path& path, const PackingReport& report, LabTest test,
                     Outputs& outputs) {
  add_scene_file(
      outputs, beside(path, ".lammps.in"), report,
      [&report, test, data = lammps_word(path), curve = lammps_word(curve_file(path)),
       masses = add_masses_file(path, report, lammps_dialect, outputs)](const Scene& scene) {
        return test == LabTest::unconfined
                   ? unconfined_deck(scene, report, data, curve)
                   : confined_deck(test, scene, report, data, curve, masses);
      });
}

}  // namespace grainpack
