#include "dem/protocols/compression.hpp"

#include <fmt/core.h>

#include "dem/protocols/advice.hpp"
#include "dem/protocols/job_rules.hpp"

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
  const double swelling = std::clamp((wanted - relaxation.balance().virial) / stiffness,
                                     -Compression::most_swelling, Compression::most_swelling);
  Scaling scaling;
  if (trial.control.moves_lid) {
    scaling.stretch[dim - 1] = 1 - dim * swelling;
  } else {
    scaling.size = 1 + swelling;
  }
  trial.system().scale(scaling);
}

/// Starts afresh if starts are left, and else gives up. Returns false, as a stage that is done
/// does.
bool try_again(PackingTrial& trial, const std::string& cause, bool failed = true) {
  RunContext& context = trial.context;
  context.failures += failed ? 1 : 0;
  const int starts = context.most_starts + (trial.job.count ? 0 : Compression::counting_starts);
  if (context.start + 1 >= starts || context.failures >= Compression::most_failures) {
    const std::string message =
        fmt::format("no {} bed was reached: {}", name(state_of(trial.job)), cause);
    if (failed) throw Unreachable(message);
    throw Remediable(message, advise_scaling);
  }
  trial.start_afresh();
  return false;
}

/// The sizes' factor tells how to correct the count. In a thin container it tells less, so the
/// count also keeps between those that were too few and too many.
bool try_another_count(PackingTrial& trial, double scale, const std::string& cause) {
  RunContext& context = trial.context;
  InitialSample& sample = context.sample;
  try_again(trial, cause, false);
  (scale > 1 ? context.too_few : context.too_many) = std::ssize(sample.diameters);
  const int dim = single_file_fraction(trial.job) ? 1 : sample.container.dim();
  refill(sample, trial.job.sizes, sample.solid_fraction * std::pow(scale, dim));
  const Index count = std::ssize(sample.diameters);
  if (context.too_few > 0 && context.too_many > context.too_few + 1 &&
      (count <= context.too_few || count >= context.too_many)) {
    recount(sample, trial.job.sizes, (context.too_few + context.too_many) / 2);
  }
  return false;
}

void try_another_count(PackingTrial& trial, double scale) {
  try_another_count(
      trial, scale,
      fmt::format("{} grains fill this container only with their sizes times {:.4f}, and no count "
                  "was found that keeps that within 0.5%",
                  trial.sample.diameters.size(), scale));
}

/// Grains that swell until the walls stop them, and not each other, are too few.
bool try_more_grains(PackingTrial& trial, const std::string& cause) {
  const bool count_follows = !trial.job.count && traits(state_of(trial.job)).is_compressed;
  if (!count_follows || trial.system().common_size_factor() < 1 - Compression::most_unasked_scale)
    return try_again(trial, cause);
  return try_another_count(trial, Compression::scale_of_too_few, cause);
}

/// The first axis across which the largest grain is at least so many times as wide as the walls, or
/// as wide as the period.
std::optional<int> spanned_axis(PackingTrial& trial, double factor) {
  const Domain& box = trial.system().cell();
  const double largest = trial.sample.start_scale * std::ranges::max(trial.sample.diameters) *
                         trial.system().common_size_factor();
  for (int axis = 0; axis < box.dim; ++axis) {
    if (largest >= (box.periodic[axis] ? 1 : factor) * box.extent()[axis]) return axis;
  }
  return std::nullopt;
}

/// These checks try again unless they pass. A few grains can swell without ever holding each other.
/// Soft ones may be somewhat wider than their container.
bool check_width(PackingTrial& trial, double factor = 1.1) {
  const std::optional<int> axis = spanned_axis(trial, factor);
  return !axis ||
         try_more_grains(trial, fmt::format("a grain spans the container along {}", "xyz"[*axis]));
}

double held_share(PackingTrial& trial) {
  return trial.relaxation().balance().held_solids / trial.relaxation().balance().solids;
}

bool check_held(PackingTrial& trial) {
  const double held = held_share(trial);
  return held > Compression::least_held_share ||
         try_more_grains(
             trial, fmt::format(
                        "a few grains wedge between the walls, and {:.0f}% of the mass stays loose",
                        100 * (1 - held)));
}

bool check_lid(PackingTrial& trial) {
  const Balance& balance = trial.relaxation().balance();
  return !trial.control.moves_lid ||
         balance.axial_virial > Compression::least_axial_share * balance.virial ||
         try_again(trial, "grains wedge between the side walls, and the lid bears nothing");
}

bool check_balance(PackingTrial& trial, double tolerance) {
  if (trial.relaxation().is_balanced(tolerance)) return true;
  return (trial.control.moves_lid || check_width(trial, 1)) &&
         try_again(trial,
                   fmt::format(
                       "the unbalanced force stays at {:.2g} of the contact force, not under {:g}; "
                       "grains that wedge in a narrow container do that",
                       trial.relaxation().unbalanced(), tolerance));
}

/// Whether a grain, which is pressed a little too large, is then too wide for a container.
bool fits_tightly(double radius, double width) {
  return 2 * radius * (1 + 1.01 * Compression::most_opening) > width;
}

/// Such grains are moved at the end, by up to their overlap with each of two walls, so the bed
/// needs a wider margin.
bool has_tight_fits(PackingTrial& trial) {
  const Domain& box = trial.system().cell();
  const double radius = std::ranges::max(trial.sample.diameters) / 2;
  bool tight = false;
  for (int axis = 0; axis < box.dim - 1; ++axis)
    tight = tight || (!box.periodic[axis] && fits_tightly(radius, box.extent()[axis]));
  return tight && trial.control.moves_lid;
}

/// Brings the grains back to their true sizes, and the fitted cube with them.
void shrink_to_true_sizes(Packing& packing, const InitialSample& sample) {
  const double factor = 1 / std::exchange(packing.size_scale, 1);
  Domain& bounds = packing.container.bounds;
  bounds.high = factor * bounds.high;
  for (std::size_t i = 0; i < packing.grains.size(); ++i) {
    Grain& grain = packing.grains[i];
    grain = {bounds.wrap(factor * grain.position), sample.diameters[i] / 2};
  }
}

/// Chambers that grains cannot pass between jam each at sizes of its own, and the first to do so
/// ends the run.
void warn_of_loose_chambers(PackingTrial& trial) {
  if (!trial.sample.container.kind->faceted || held_share(trial) >= Compression::usual_held_share)
    return;
  trial.context.feedback.warn(
      fmt::format("{:.0f}% of the mass bears no load. Unless that is fine grains in the voids, it "
                  "lies behind a "
                  "neck of the mesh that grains cannot pass; pack such chambers one by one",
                  100 * (1 - held_share(trial))));
}

void finish(PackingTrial& trial, double scale) {
  if (!is_held(trial)) return;
  const Job& job = trial.job;
  trial.context.run.unbalanced_force_ratio = trial.relaxation().unbalanced();
  if (job.fit == Fit::none && !job.allow_scale &&
      std::abs(scale - 1) > Compression::most_unasked_scale) {
    return try_another_count(trial, scale);
  }
  warn_of_loose_chambers(trial);
  trial.result = trial.packing(scale);
  if (job.fit == Fit::all_lengths) shrink_to_true_sizes(*trial.result, trial.sample);
}

}  // namespace

LoadControl stress_controller(bool moves_lid) {
  return {restore_stress, has_wanted_stress, moves_lid};
}

bool is_held(PackingTrial& trial) {
  return check_width(trial) && check_held(trial) && check_lid(trial);
}

double opened_size(PackingTrial& trial) {
  if (trial.control.moves_lid) return 1;
  // The radii were padded against rounding, and have since been scaled and scaled again.
  const double opening = trial.relaxation().balance().most_strain + 1e-10;
  return trial.sample.start_scale * trial.system().common_size_factor() * (1 - opening);
}

void centre_tight_fits(Packing& packing) {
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
  return std::pow(virial / trial.relaxation().balance().unit_virial, 2.0 / 3);
}

bool Compress::advance(PackingTrial& trial) {
  const Job& job = trial.job;
  if (round == 0) {
    // Where sizes are fixed, they are pressed a little too large, to be opened to the true ones.
    if (trial.control.moves_lid && !job.stress)
      trial.system().scale({1 + Compression::most_opening});
    const double strain =
        Compression::soft_strain / std::pow(Compression::hardening, trial.context.failures);
    trial.apply_load({job.stress ? LawKind::hertz : LawKind::linear,
                      std::max(strain, Compression::firm_strain)});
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

void correct_count(PackingTrial& trial) {
  const Job& job = trial.job;
  // Sizes that may take any factor get two tries at a better count.
  if (job.count || (job.allow_scale && trial.context.start >= 2)) return;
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
  if (relaxation.strain() < Compression::suspect_strain && !check_held(trial)) return false;
  if (relaxation.strain() < Compression::least_strain) {
    return try_again(trial, "a grain stays wedged; the container may be too narrow for it");
  }
  relaxation.ease(relaxation.strain() * (0.85 * limit / deepest));
  return true;
}

void open_contacts(PackingTrial& trial) {
  finish(trial, opened_size(trial));
  if (trial.result && trial.control.moves_lid) centre_tight_fits(*trial.result);
}

void keep_load(PackingTrial& trial) {
  if (!check_balance(trial, equilibrium_tolerance)) return;
  finish(trial, trial.control.moves_lid
                    ? 1
                    : trial.sample.start_scale * trial.system().common_size_factor());
}

}  // namespace grainpack
