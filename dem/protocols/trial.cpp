#include "dem/protocols/trial.hpp"

#include <fmt/core.h>

#include <limits>
#include <numeric>

#include "dem/job/bodies.hpp"
#include "dem/protocols/growth.hpp"

namespace grainpack {
namespace {

Container placing_container(const InitialSample& sample, double cloud_fraction) {
  if (cloud_fraction == 0 || cloud_fraction >= sample.solid_fraction) return sample.container;
  const Container tall = open_topped(sample.container, std::ranges::max(sample.diameters));
  const double volume = sample.container.volume() * sample.solid_fraction / cloud_fraction;
  return filled_to(tall, height_for_volume(tall, volume));
}

}  // namespace

PackingTrial::PackingTrial(RunContext& run_context, LoadControl load_control)
    : context(run_context), control(load_control), order_(sample.diameters.size()) {
  // Wrapping and measuring round at the size of the coordinates. This margin outlasts both.
  const Domain& bounds = sample.container.bounds;
  // So does the move to the origin. A loaded bed has no gaps to keep, and the margin would add to
  // its overlaps.
  const double reach = std::max(norm(bounds.low), norm(bounds.high)) +
                       (traits(state_of(job)).bears_load ? 0 : norm(job.origin));
  padding_ = job.gap / 2 + 16 * std::numeric_limits<double>::epsilon() * reach;

  const Container placed_in = placing_container(sample, control.cloud_fraction);
  std::vector<double> radii;
  {
    const lm::ScopedStage stage(context.exec.observer(), lm::stage::setup);
    std::iota(order_.begin(), order_.end(), 0);
    if (!std::ranges::is_sorted(sample.diameters, std::greater())) {
      std::ranges::stable_sort(order_, std::greater(), [&](auto i) { return sample.diameters[i]; });
    }
    radii.reserve(order_.size());
    if (job.shape)
      bounding_factor_ = room_for_bounding_spheres(*job.shape, sample, placed_in, job.gap);
    const double scale = sample.start_scale * (job.shape ? job.shape->bounding_radius : 1);
    for (const auto i : order_)
      radii.push_back(bounding_factor_ * (scale * sample.diameters[i] / 2 + padding_));
  }
  clock_ = {};
  const lm::ScopedStage stage(context.exec.observer(), lm::stage::start);
  system_.emplace(context.exec, placed_in, radii, padding_,
                  Seed{job.seed, static_cast<std::uint32_t>(context.start)});
  if (context.feedback.checkpoints != nullptr) system_->make_resumable();
}

Container PackingTrial::container() const {
  Container stretched = sample.container;
  if (control.moves_lid || job.fit != Fit::none) stretched.bounds.high = system_->cell().high;
  return stretched;
}

Container open_topped(Container container, double largest_diameter) {
  container = filled_to(container, std::nullopt);
  const int up = container.up;
  if (container.is_flat_across(up))
    container.bounds.high[up] += container.bounds.extent()[up] + 10 * largest_diameter;
  return container;
}

void PackingTrial::open_top() {
  system_->move_into(open_topped(sample.container, std::ranges::max(sample.diameters)));
  open_topped_ = true;
}

void PackingTrial::take_shape(double size) {
  std::vector<double> radii;
  radii.reserve(order_.size());
  for (const auto i : order_) radii.push_back(sample.start_scale * sample.diameters[i] / 2);
  system_->take_shape(job.shape, radii, size);
}

Relaxation& PackingTrial::apply_load(Loading loading) {
  loading.spares_sides = control.moves_lid && !loading.sizes_are_free();
  minimization_.emplace<Relaxation>(*this, loading).evaluate_forces();
  return relaxation();
}

FrictionalRelaxation& PackingTrial::start_sliding(const Loading& loading) {
  FrictionalRelaxation& relaxation = minimization_.emplace<FrictionalRelaxation>(*this, loading);
  relaxation.loading.spares_sides = control.moves_lid;
  relaxation.evaluate();
  return relaxation;
}

bool PackingTrial::step() {
  if (is_separating()) return separation().step();
  return std::holds_alternative<Relaxation>(minimization_) && relaxation().step();
}

void PackingTrial::report(double share) {
  share_done_ = std::max(share_done_, share);
  context.has_progressed = true;
  if (context.stop) return;
  try {
    context.feedback.progress(share_done_);
    if (job.time_limit && context.elapsed.seconds() > *job.time_limit) {
      throw TimeLimit(fmt::format(
          "stopped at the time limit of {:g} s, before the bed was {}; no packing was written",
          *job.time_limit, name(state_of(job))));
    }
  } catch (...) {
    if (context.feedback.checkpoints == nullptr) throw;
    context.stop = std::current_exception();
  }
  // The spheres that are placed for a shape are no grains.
  if (context.feedback.frame && system_->shape() == job.shape.get()) {
    const lm::ScopedStage stage(context.exec.observer(), lm::stage::write);
    context.feedback.frame(frame());
  }
}

void PackingTrial::book_time() {
  context.exec.synchronize();
  context.run.solve_seconds += std::exchange(clock_, {}).seconds();
}

void PackingTrial::exchange(const Archive& archive) {
  constexpr std::size_t separating = 1;
  constexpr std::size_t relaxing = 2;
  constexpr std::size_t sliding = 3;
  std::size_t kind = minimization_.index();
  Loading loading = kind == relaxing  ? relaxation().loading()
                    : kind == sliding ? frictional().loading
                                      : Loading();
  archive("trial.open_topped", open_topped_);
  archive("trial.minimization", kind);
  bool has_shape = system_->shape() != nullptr;
  if (job.shape) archive("trial.has_shape", has_shape);
  if (kind == relaxing || kind == sliding) exchange_loading(loading, archive);
  if (!archive.saving) {
    const std::size_t count = archive.checkpoint.arrays["bodies.grains"].size() / sizeof(Grain) /
                              (has_shape ? job.shape->rows() : 1);
    if ((count > order_.size() && !traits(state_of(job)).adds_grains) ||
        (has_shape && count < order_.size()) || !system_->prepare_for(static_cast<Index>(count))) {
      throw context.feedback.checkpoints->refusal("its grains are not those of this job");
    }
    if (open_topped_) open_top();
    if (has_shape) take_shape(1);
    // The minimisation comes first, as it has columns for the system to restore.
    if (kind == separating) start_separation();
    if (kind == relaxing) minimization_.emplace<Relaxation>(*this, loading);
    if (kind == sliding) minimization_.emplace<FrictionalRelaxation>(*this, loading);
  }
  system_->exchange(archive);
  if (kind == separating) separation().exchange(archive);
  if (kind == relaxing) relaxation().exchange(archive);
  if (kind == sliding) frictional().exchange(archive);
}

std::vector<Traction> PackingTrial::tractions() {
  const std::vector<Placement> clumps =
      job.shape ? system_->placements() : std::vector<Placement>();
  const auto row_of = [&](std::uint32_t id) {
    if (clumps.empty()) return order_[id];
    const auto each = static_cast<std::uint32_t>(job.shape->rows());
    return order_[clumps[id / each].rank] * each + id % each;
  };
  std::vector<Traction> found;
  for (const auto& [id, other_id, normal, share] : frictional().tangential_forces()) {
    const std::uint32_t own = row_of(id);
    const std::uint32_t other = row_of(other_id);
    const float sign = own <= other ? 1 : -1;
    found.push_back({std::min(own, other),
                     std::max(own, other),
                     {sign * normal.x, sign * normal.y, sign * normal.z},
                     {sign * share.x, sign * share.y, sign * share.z}});
  }
  std::ranges::stable_sort(found, {}, &Traction::grains);
  return found;
}

void PackingTrial::set_bodies(Packing& packing, double size_scale) const {
  packing.shapes = {job.shape};
  packing.bodies.resize(order_.size());
  for (const auto& [rank, centre, orientation] : system_->placements()) {
    const std::uint32_t place = order_[rank];
    packing.bodies[place] = {
        {centre, size_scale * sample.diameters[place] / 2}, orientation, place + 1};
  }
  set_rows(packing);
}

Packing PackingTrial::packing(double size_scale) {
  book_time();
  const lm::ScopedStage stage(context.exec.observer(), lm::stage::measure);
  Packing packing{.container = container(),
                  .unit = job.unit,
                  .grains = job.shape ? std::vector<Grain>() : system_->to_host(),
                  .state = state_of(job),
                  .size_scale = size_scale};
  packing.ids.resize(packing.grains.size());
  std::iota(packing.ids.begin(), packing.ids.end(), 1);
  if (job.shape) {
    set_bodies(packing, size_scale);
  } else if (!traits(packing.state).adds_grains) {
    const std::vector<Grain> placed = packing.grains;
    for (std::size_t k = 0; k < placed.size(); ++k) {
      packing.grains[order_[k]] = {placed[k].position,
                                   size_scale * sample.diameters[order_[k]] / 2};
    }
  }
  packing.has_friction = grainpack::has_friction(job);
  if (has_friction()) packing.tractions = tractions();
  clock_ = {};  // This was no part of the solve.
  return packing;
}

Packing PackingTrial::frame() {
  Packing packing{.container = container(), .unit = job.unit};
  if (job.shape) {
    set_bodies(packing, sample.start_scale * system_->common_size_factor());
    return packing;
  }
  packing.grains = system_->to_host();
  const bool true_sizes = traits(state_of(job)).takes_fraction;
  for (std::size_t k = 0; k < packing.grains.size(); ++k) {
    if (true_sizes) packing.grains[k].radius = sample.diameters[order_[k]] / 2;
    packing.ids.push_back((k < order_.size() ? order_[k] : k) + 1);
  }
  return packing;
}

}  // namespace grainpack
