#include "dem/protocols/compression.hpp"

#include "dem/job/bodies.hpp"
#include "dem/protocols/jam_checks.hpp"

namespace grainpack {
namespace {

using Compression = CompressionTuning;

double wanted_virial(Relaxation& relaxation) {
  const double exponent = relaxation.loading().law == LawKind::hertz ? 1.5 : 1;
  return relaxation.balance().unit_virial * std::pow(relaxation.strain(), exponent);
}

bool has_wanted_stress(PackingTrial& trial) {
  Relaxation& relaxation = trial.relaxation();
  return std::abs(relaxation.balance().virial / wanted_virial(relaxation) - 1) <
         (relaxation.loading().holds_stress ? Compression::final_stress_error
                                            : Compression::passing_stress_error);
}

void restore_stress(PackingTrial& trial) {
  Relaxation& relaxation = trial.relaxation();
  if (relaxation.loading().holds_stress) relaxation.loading().strain = final_strain(trial);
  // The contacts that there are now give too small a stiffness while the bed is still loose.
  const double wanted = wanted_virial(relaxation);
  double stiffness = std::max(relaxation.balance().stiffness, wanted / relaxation.strain());
  // A lid meets a bed's share along its axis, which in a single file is all of it. Allow for half
  // as much again as is usual, and the step still converges.
  const int dim = trial.system().dim();
  if (trial.control.moves_lid)
    stiffness = std::max(stiffness, dim * relaxation.balance().axial_stiffness / 1.5);
  const double most = stride_share(trial.job) * Compression::most_swelling;
  const double swelling =
      std::clamp((wanted - relaxation.balance().virial) / stiffness, -most, most);
  Scaling scaling;
  if (trial.control.moves_lid) {
    scaling.stretch[dim - 1] = 1 - dim * swelling;
  } else {
    scaling.size = 1 + swelling;
  }
  trial.system().scale(scaling);
}

/// Whether a grain, which is pressed a little too large, is then too wide for a container.
bool fits_tightly(double radius, double width) {
  return 2 * radius * (1 + 1.01 * Compression::most_opening) > width;
}

/// Such grains are moved at the end, by up to their overlap with each of two walls, so the bed
/// needs a wider margin.
bool has_tight_fits(PackingTrial& trial) {
  const Domain& box = trial.system().cell();
  const double radius = trial.sample.largest / 2;
  bool tight = false;
  for (int axis = 0; axis < box.dim - 1; ++axis)
    tight = tight || (!box.periodic[axis] && fits_tightly(radius, box.extent()[axis]));
  return tight && trial.control.moves_lid && !trial.job.shape;
}

/// Brings the grains back to their true sizes, and the fitted cube with them.
void shrink_to_true_sizes(Packing& packing, const InitialSample& sample) {
  const double factor = 1 / std::exchange(packing.size_scale, 1);
  Domain& bounds = packing.container.bounds;
  bounds.high = factor * bounds.high;
  if (!packing.bodies.empty()) {
    for (std::size_t i = 0; i < packing.bodies.size(); ++i) {
      Grain& body = packing.bodies[i];
      body = {bounds.wrap(factor * body.position), sample.diameters[i] / 2};
    }
    return set_rows(packing);
  }
  for (std::size_t i = 0; i < packing.grains.size(); ++i) {
    Grain& grain = packing.grains[i];
    grain = {bounds.wrap(factor * grain.position), sample.diameters[i] / 2};
  }
}

}  // namespace

void finish_compressed(PackingTrial& trial, double scale) {
  if (!is_held(trial)) return;
  const Job& job = trial.job;
  if (!trial.has_friction())
    trial.context.run.unbalanced_force_ratio = trial.relaxation().unbalanced();
  if (job.fit == Fit::none && !job.allow_scale &&
      std::abs(scale - 1) > Compression::most_unasked_scale) {
    return try_another_count(trial, scale);
  }
  warn_of_loose_chambers(trial);
  Packing packing = trial.packing(scale);
  if (!check_layers(trial, packing)) return;
  trial.result = std::move(packing);
  if (job.fit == Fit::all_lengths) shrink_to_true_sizes(*trial.result, trial.sample);
}

double stride_share(const Job& job) {
  if (!job.shape) return 1;
  return std::min(Compression::stout * job.shape->typical_radius / job.shape->bounding_radius, 1.0);
}

LoadControl stress_controller(bool moves_lid) {
  return {restore_stress, has_wanted_stress, moves_lid};
}

double opened_size(PackingTrial& trial) {
  if (trial.control.moves_lid) return 1;
  // The radii were padded against rounding, and have since been scaled and scaled again.
  const double opening = trial.job.shape ? 0 : trial.balance().most_strain + 1e-10;
  return trial.sample.start_scale * trial.system().common_size_factor() * (1 - opening);
}

void centre_tight_fits(Packing& packing) {
  if (!packing.bodies.empty()) return;
  const Container& container = packing.container;
  const Domain& box = container.bounds;
  const Vec3 centre = 0.5 * (box.low + box.high);
  for (Grain& grain : packing.grains) {
    for (int axis = 0; axis < box.dim - 1; ++axis) {
      if (!box.periodic[axis] && fits_tightly(grain.radius, box.extent()[axis]))
        grain.position[axis] = centre[axis];
    }
  }
}

double final_strain(PackingTrial& trial) {
  const Job& job = trial.job;
  const ParticleSystem& system = trial.system();
  double stress = job.stress.value() / hertz_factor(job.material);
  if (system.dim() == 2) {
    // A force per length depends on the scale, and a fitted square is scaled at the end.
    stress *= (job.fit == Fit::all_lengths ? system.common_size_factor() : 1) / job.unit.metres();
  }
  const double virial =
      system.dim() * trial.container().volume() * stress * system.contacts().weight_per_radius;
  return std::pow(virial / trial.balance().unit_virial, 2.0 / 3);
}

bool Compress::advance(PackingTrial& trial) {
  const Job& job = trial.job;
  if (round == 0) {
    // Where sizes are fixed, they are pressed a little too large, to be opened to the true ones.
    if (trial.control.moves_lid && !job.stress && !job.shape)
      trial.system().scale({1 + Compression::most_opening});
    const bool is_stout = job.shape && job.shape->is_clump() && job.shape->is_stout();
    const double strain = (is_stout ? Compression::soft_clump_strain : Compression::soft_strain) /
                          std::pow(Compression::hardening, trial.context.failures);
    // Soft grains would forget the bed that they came in.
    const bool is_dense = only_moves(job) && trial.sample.solid_fraction >
                                                 Compression::dense_start * jamming_fraction(job);
    trial.apply_load(
        {job.stress ? LawKind::hertz : LawKind::linear,
         is_dense ? Compression::firm_strain : std::max(strain, Compression::firm_strain)});
  } else if (!check_width(trial) || round >= rounds) {
    return false;
  }
  ++round;
  trial.relaxation().shake(Compression::shaking_steps);
  return true;
}

double firm_strain(PackingTrial& trial) {
  return std::max(Compression::firm_strain, trial.job.stress ? final_strain(trial) : 0);
}

bool count_follows_bed(const Job& job) { return !job.count && !job.solid_fraction; }

void correct_count(PackingTrial& trial) {
  const Job& job = trial.job;
  if (job.fixed) check_held(trial);
  // Sizes that may take any factor get two tries at a better count.
  if (!count_follows_bed(job) || (job.allow_scale && trial.context.start >= 2)) return;
  // The grains have yet to shrink by their strain, and in a jammed bed by half as much again.
  const double firm = Compression::firm_strain;
  const double shrinking = job.stress ? std::max(firm - final_strain(trial), 0.0) : 1.5 * firm;
  const double scale = trial.system().common_size_factor() * (1 - shrinking);
  if (std::abs(scale - 1) >= 0.9 * Compression::most_unasked_scale) try_another_count(trial, scale);
}

bool Unload::advance(PackingTrial& trial) {
  Relaxation& relaxation = trial.relaxation();
  // The deepest overlap may creep up at rest, so easing aims somewhat under its limit.
  const double limit = Compression::most_opening / (has_tight_fits(trial) ? 3 : 1);
  const double deepest = relaxation.balance().most_strain;
  const auto go_on_resting = [&] {
    return rest.advance(relaxation, Compression::jammed_tolerance,
                        Compression::most_resting_rounds);
  };
  if (rest.runs > 0) {
    if (go_on_resting()) return true;
    if (!check_balance(trial, Compression::jammed_tolerance) || deepest <= 0.999 * limit)
      return false;
    rest = {};
  }
  if (deepest <= 0.95 * limit) return go_on_resting();
  const bool is_suspect = relaxation.strain() < Compression::suspect_strain;
  if (is_suspect && trial.job.fixed) refuse_caught_grains(trial.job);
  if (is_suspect && !check_held(trial)) return false;
  if (relaxation.strain() < Compression::least_strain) {
    return try_again(trial, "a grain stays wedged; the container may be too narrow for it");
  }
  relaxation.ease(relaxation.strain() * (0.85 * limit / deepest));
  return true;
}

std::vector<Stage> jamming_stages(void (*last)(PackingTrial&)) {
  return {{"place", PlaceAtRandom{}}, {"grow", GrowBodies{}},      {"loosen", Loosen{}},
          {"compress", Compress{}},   {"firm", Ease{firm_strain}}, {"count", Once{correct_count}},
          {"unload", Unload{}},       {"open", Once{last}}};
}

void open_contacts(PackingTrial& trial) {
  finish_compressed(trial, opened_size(trial));
  if (trial.result && trial.control.moves_lid) centre_tight_fits(*trial.result);
}

void keep_load(PackingTrial& trial) {
  if (!check_balance(trial, equilibrium_tolerance)) return;
  finish_compressed(trial, trial.control.moves_lid
                               ? 1
                               : trial.sample.start_scale * trial.system().common_size_factor());
}

}  // namespace grainpack
