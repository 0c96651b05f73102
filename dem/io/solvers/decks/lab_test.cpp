#include "dem/io/solvers/decks/lab_test.hpp"

#include <numbers>

#include "dem/io/solvers/clump_masses.hpp"
#include "dem/job/bodies.hpp"
#include "dem/measure/loaded_contacts.hpp"

namespace grainpack {
namespace {

struct LabTuning {
  /// The strain rate times the time in which the stress would move a grain by its size. Up to this,
  /// shear is quasi-static.
  static constexpr double inertial_number = 2.5e-3;
  /// The stiffness along an axis of contacts that face all ways alike, over the sum of theirs.
  static constexpr double axial_share = 0.3;
  static constexpr double triaxial_strain = 0.15;
  /// Three doublings of the load, in the oedometer. Its elastic strain takes so many crossings of
  /// sound.
  static constexpr double oedometer_loading = 8;
  static constexpr double oedometer_crossings = 5;
  static constexpr double ramp_crossings = 3;
  /// A side may grow by this share at each end.
  static constexpr double bulge = 0.2;
};

}  // namespace

std::string_view test_fault(LabTest test, State state, const Container& container) {
  if (test == LabTest::unconfined) {
    if (state != State::filled) return "it needs a bed of --state filled, to bond";
    if (container.bounds.periodic != std::array<bool, 3>{})
      return "a periodic bed has no free sides; leave out --periodic";
  } else if (state != State::stressed) {
    return "it needs a bed of --state stressed, at the stress that the test starts from";
  }
  if (container.has_obstacles()) return "it needs a specimen with no obstacle or core";
  if (!container.is_flat_across(container.up))
    return "it needs a box, or a cylinder that stands on its end";
  return {};
}

TestSpecimen specimen_of(const Scene& scene, const Packing& packing) {
  const Container& container = scene.container;
  const int dim = container.dim();
  TestSpecimen specimen{.axis = container.up,
                        .lengths = container.bounds.extent(),
                        .shape = container.round_axes() > 0 ? std::numbers::pi / 4 : 1};
  if (dim == 2) specimen.lengths.z = 1;
  for (int axis = 0; axis < dim; ++axis) {
    if (axis != container.up) specimen.sides.push_back(axis);
  }
  for (const Grain& grain : equivalent_spheres(packing))
    specimen.solids += grain_volume(2 * grain.radius * scene.scale, dim);
  return specimen;
}

Scene widened(Scene scene) {
  scene.walls_move = true;
  for (int axis = 0; axis < scene.box.dim; ++axis) {
    if (scene.box.periodic[axis] || axis == scene.container.up) continue;
    const double room = LabTuning::bulge * scene.container.bounds.extent()[axis];
    scene.box.low[axis] -= room;
    scene.box.high[axis] += room;
  }
  return scene;
}

ConfinedTest confined_test(LabTest test, const Scene& scene, const PackingReport& report) {
  const Packing& packing = report.packing;
  const int dim = scene.box.dim;
  ConfinedTest cell{specimen_of(scene, packing)};
  const double volume = cell.shape * cell.lengths.x * cell.lengths.y * cell.lengths.z;
  Vec3 of_walls;
  for (const LoadedContact& contact : loaded_contacts(packing, report.material, report.threads)) {
    const Vec3 between = (contact.at_wall ? Vec3{} : arm_of(packing, contact.second)) -
                         arm_of(packing, contact.first);
    const Vec3 own_branch = contact.length * scene.scale * contact.normal;
    const Vec3 branch = own_branch + scene.scale * between;
    const double length = dot(branch, contact.normal);
    cell.modulus += LabTuning::axial_share * 1.5 * contact.push / (contact.overlap * scene.scale) *
                    length * length / volume;
    for (int axis = 0; axis < dim; ++axis) {
      cell.stress[axis] += contact.force()[axis] * branch[axis] / volume;
      of_walls[axis] += contact.at_wall ? contact.force()[axis] * own_branch[axis] / volume : 0;
    }
  }
  for (int axis = 0; axis < dim; ++axis)
    cell.wall_gap[axis] = cell.lengths[axis] * of_walls[axis] / cell.stress[axis];

  double mass = 0;
  const std::vector<double> densities = body_densities(report);
  for (Index b = 0; b < packing.body_count(); ++b)
    mass += densities[b] * grain_volume(2 * packing.whole(b).radius * scene.scale, 3);
  const double size = report.statistics.d50 * scene.scale;
  const double pressure = (cell.stress.x + cell.stress.y + cell.stress.z) / dim;
  const double sound_speed = std::sqrt(cell.modulus * volume / mass);
  const double crossing_time = cell.lengths[cell.axis] / sound_speed;
  cell.holds_sides = test == LabTest::triaxial;
  cell.round_time = 2 * size / sound_speed;
  cell.ramp_time = LabTuning::ramp_crossings * crossing_time;
  cell.strain_rate = LabTuning::inertial_number / size * std::sqrt(pressure * cell.solids / mass);
  cell.final_strain = LabTuning::triaxial_strain;
  // No triaxial specimen gets near this.
  cell.final_stress = 100 * cell.stress[cell.axis];
  if (test == LabTest::oedometer) {
    cell.strain_rate =
        std::min(cell.strain_rate,
                 pressure / cell.modulus / (LabTuning::oedometer_crossings * crossing_time));
    cell.final_stress = LabTuning::oedometer_loading * cell.stress[cell.axis];
  }
  return cell;
}

UnconfinedTest unconfined_test(const Scene& scene, const Packing& packing) {
  UnconfinedTest test{specimen_of(scene, packing)};
  // More than one layer, so that a grip does not just tear off the bed.
  const double height = test.lengths[test.axis];
  const double depth = std::clamp(1.5 * scene.least_diameter, height / 20, height / 4);
  test.low_grip = scene.container.bounds.low[test.axis] + depth;
  test.high_grip = scene.container.bounds.high[test.axis] - depth;
  return test;
}

}  // namespace grainpack
