#include "dem/protocols/growth.hpp"

#include "dem/protocols/batches.hpp"
#include "dem/protocols/job_rules.hpp"
#include "dem/protocols/settling.hpp"

namespace grainpack {
namespace {

struct GrowthTuning {
  /// The bounding spheres take this share of the solid fraction at which spheres jam, and at most
  /// this share of the room between two walls.
  static constexpr double crowding = 0.75;
  static constexpr double most_width_share = 0.45;
  /// Two chains of spheres that just touch could cross with an overlap of 0.29. Growth waits while
  /// any is deeper than this.
  static constexpr double most_overlap = 0.1;
  /// A step moves no surface by more than the first share of its own body's thin radius, or by the
  /// second of the smallest body's.
  static constexpr double own_stride = 0.3;
  static constexpr double stride_among_fines = 1;
  /// A stout body cannot be threaded, and takes a longer one.
  static constexpr double stout_stride = 0.6;
  /// The bounding spheres are then nearly apart.
  static constexpr Index parting_iterations = 6;
  /// Bodies have jammed if they have waited for so many steps, and the last half of those has left
  /// this share of the cost. Waiting alone proves nothing: a small sphere keeps the steps short.
  static constexpr int most_waits = 25;
  static constexpr double stalled_share = 0.8;
  /// A lid then gives way by this share.
  static constexpr double lid_stride = 0.04;
};

double growth_of_a_step(const PackingTrial& trial) {
  const GrainShape& shape = *trial.job.shape;
  return std::min(shape.is_stout() ? GrowthTuning::stout_stride : GrowthTuning::own_stride,
                  GrowthTuning::stride_among_fines / trial.size_ratio()) *
         shape.thin_radius / shape.bounding_radius;
}

/// False if there is none to make.
bool make_room(PackingTrial& trial) {
  if (traits(state_of(trial.job)).settles && !trial.is_open_topped()) {
    trial.open_top();
    return true;
  }
  if (!trial.control.moves_lid) return false;
  Scaling taller;
  taller.stretch[trial.system().dim() - 1] = 1 + GrowthTuning::lid_stride;
  trial.system().scale(taller);
  return true;
}

}  // namespace

double room_for_bounding_spheres(const Job& job, const InitialSample& sample,
                                 const Container& container) {
  const Domain box = container.filled_bounds();
  const double gap = job.gap;
  double solids = 0;
  double largest = 0;
  for (std::size_t k = 0; k < sample.diameters.size(); ++k) {
    const double diameter =
        sample.start_scale * shape_of_grain(job, sample, k)->bounding_radius * sample.diameters[k] +
        gap;
    solids += grain_volume(diameter, box.dim);
    largest = std::max(largest, diameter);
  }
  solids = processes_of(job).sum(solids);
  largest = processes_of(job).max(largest);
  const double room = GrowthTuning::crowding * equal_jamming(box.dim) * container.volume();
  double factor = std::min(std::pow(room / solids, 1.0 / box.dim), 1.0);
  for (int axis = 0; axis < box.dim; ++axis) {
    if (!box.periodic[axis])
      factor =
          std::min(factor, GrowthTuning::most_width_share * (box.extent()[axis] - gap) / largest);
  }
  if (!container.kind->has_core) return factor;
  const double ring = (box.extent().x - container.core_diameter) / 2;
  return std::min(factor, GrowthTuning::most_width_share * (ring - gap) / largest);
}

bool GrowBodies::advance(PackingTrial& trial) {
  if (!trial.job.shape) return false;
  ParticleSystem& system = trial.system();
  if (steps++ == 0) {
    const Vec3 stretch = choose_target(trial).stretch;
    if (stretch != Vec3{1, 1, 1}) {
      system.scale({1, stretch});
      system.build_list();
    }
    if (!only_moves(trial.job)) {
      trial.start_separation().descend(GrowthTuning::parting_iterations);
      return true;
    }
    // These bodies were apart before their bed was pressed into its container.
    const Vec3 pressed = start_stretch(trial.job, trial.sample);
    trial.take_shape(std::min({choose_target(trial).size, pressed.x, pressed.y, pressed.z}));
    system.build_list();
    trial.start_separation().descend_briefly(0);
    return true;
  }
  const double target = choose_target(trial).size;
  if (!system.shape()) {
    const double apart =
        trial.bounding_factor() *
        std::max(1 - trial.separation().deepest_overlap(), GrowthTuning::most_overlap);
    trial.stop_minimizing();
    trial.take_shape(std::min(apart * (1 + growth_of_a_step(trial)), target));
    system.build_list();
    trial.start_separation().descend_briefly(0);
    return true;
  }
  const double to_go = target / system.common_size_factor();
  if (to_go < 1 + 1e-12) return false;
  if (trial.separation().deepest_overlap() < GrowthTuning::most_overlap) {
    waits = 0;
    system.scale({std::min(1 + growth_of_a_step(trial), to_go)});
  } else if (++waits == GrowthTuning::most_waits / 2) {
    earlier_cost = trial.separation().overlaps().cost;
  } else if (waits > GrowthTuning::most_waits) {
    const bool has_jammed =
        !(trial.separation().overlaps().cost < GrowthTuning::stalled_share * earlier_cost);
    if (has_jammed && !make_room(trial)) {
      // Other states go on to change the sizes.
      if (traits(state_of(trial.job)).settles) leave_wedged_bed(trial);
      return false;
    }
    waits = 0;
  }
  trial.separation().descend_briefly(waits);
  return true;
}

}  // namespace grainpack
