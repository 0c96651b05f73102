#include "dem/packing/bed.hpp"

#include "dem/model/errors.hpp"
#include "dem/packing/random_start.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

/// The pair list reaches this share of a pair's span beyond touching.
constexpr double skin = 0.4;
/// The linear model's reach, likewise. It follows the size of the last step.
constexpr double least_near = 0.045;
constexpr double most_near = 0.33;
constexpr double near_per_step = 2.4;
/// The list is built anew when this share of the grains has had to wait, or some for so many steps.
constexpr double most_waiting_share = 0.007;
constexpr int most_hindered_steps = 5;

}  // namespace

Bed::Bed(lm::Executor& exec, const Container& container, std::span<const double> radii,
         double wall_clearance, Seed seed)
    : exec_(exec),
      walls_(exec, container),
      wall_clearance_(wall_clearance),
      seed_(seed),
      classes_(size_classes(radii)),
      radii_(exec, radii),
      grains_(exec, radii_.size()),
      trial_(exec, radii_.size()),
      listed_(exec, radii_.size()),
      origin_(exec, radii_.size()),
      spare_origin_(exec, radii_.size()),
      wall_count_(exec, radii_.size()) {}

void Bed::place_next_class() {
  while (classes_[placed_classes_].count == 0) ++placed_classes_;
  const auto classes = std::span(classes_).first(++placed_classes_);
  {
    const lm::ScopedStage stage(exec_.observer(), lm::stage::start);
    if (search_) sort_grains();
    const PlaceGrains kernel{.places = random_places(),
                             .radii = radii_.view(),
                             .first = count_,
                             .grains = grains_.view(),
                             .origin = origin_.view()};
    count_ += classes.back().count;
    // The largest goes alone first, so that a hopeless search is made only once.
    if (lm::reduce(exec_, 1, kernel) > 0 || lm::reduce(exec_, count_ - kernel.first, kernel) > 0) {
      throw InputError("the largest grain fits nowhere in the container; check the units");
    }
    search_.emplace(exec_, walls_.view().box, classes, 1 + skin);
  }
  near_ = most_near;
  build_list();
}

void Bed::relocate_stuck_grains() {
  ++seed_.round;
  build_list();
  {
    const lm::ScopedStage stage(exec_.observer(), lm::stage::start);
    lm::for_each(exec_, count_,
                 RelocateGrains{random_places(), residuals(), origin_.view(), trial_.view()});
    grains_.swap(trial_);
  }
  near_ = most_near;
  build_list();
}

StepBounds Bed::step_bounds() const {
  return {.listed = listed_.view(), .near = near_, .allowance = skin - most_inflation};
}

const Overlaps& Bed::evaluate() {
  const lm::ScopedStage stage(exec_.observer(), lm::stage::update);
  return overlaps_ = lm::reduce(exec_, count_, SumOverlaps{residuals()});
}

template <class Step>
double Bed::try_step(View<const Step> step) {
  const lm::ScopedStage stage(
      exec_.observer(), lm::stage::update,
      {.bytes = count_ * (4.0 * sizeof(Grain) + sizeof(Step)) + 4.0 * pair_count(),
       .flops = 25.0 * count_ + 20.0 * pair_count()});
  trial_motion_ = lm::reduce(exec_, count_,
                             MoveGrains<Step>{grains_.view(), step, step_bounds(), trial_.view()});
  trial_overlaps_ = lm::reduce(exec_, count_, SumOverlaps{residuals_at(trial_)});
  return trial_overlaps_.cost;
}

template double Bed::try_step(View<const lm::Displacement>);
template double Bed::try_step(View<const Vec3>);

void Bed::accept() {
  grains_.swap(trial_);
  overlaps_ = trial_overlaps_;
  const double rms_step = std::sqrt(trial_motion_.squared_steps / count_);
  near_ = std::clamp(near_per_step * rms_step, least_near, most_near);
  outrunning_ += trial_motion_.outrunning;
  hindered_steps_ += trial_motion_.outrunning > 0 ? 1 : 0;
}

bool Bed::refresh_list() {
  // Grains wait at the end of their allowance, so the list is always valid. Among millions, some
  // grain always gets there, and a few may as well wait some steps.
  if (outrunning_ <= most_waiting_share * count_ && hindered_steps_ < most_hindered_steps)
    return false;
  build_list();
  return true;
}

std::vector<Grain> Bed::to_host() {
  lm::for_each(exec_, count_,
               RestoreOrder{grains_.view(), origin_.view(), walls_.view().box, trial_.view()});
  return trial_.to_host();
}

Residuals Bed::residuals_at(const lm::Buffer<Grain>& grains) const {
  return {.grains = grains.view(),
          .pairs = search_->pairs(),
          .walls = walls_.view(),
          .wall_count = wall_count_.view(),
          .wall_clearance = wall_clearance_,
          .inflation = inflation_,
          .weight_per_radius = 1 / classes_[0].largest_radius};
}

RandomPlaces Bed::random_places() const {
  return {.walls = walls_.view(),
          .wall_clearance = wall_clearance_,
          .seed = seed_,
          .grid = search_ ? search_->grid() : GrainGrid{},
          .others = listed_.view()};
}

void Bed::sort_grains() {
  search_->sort(placed(grains_), placed(listed_));
  exec_.copy(grains_.data(), listed_.data(), count_ * sizeof(Grain));
  lm::for_each(exec_, count_,
               lm::Gather<std::uint32_t>{order(), origin_.view(), spare_origin_.view()});
  origin_.swap(spare_origin_);
}

void Bed::build_list() {
  lm::ScopedStage stage(exec_.observer(), lm::stage::neighbors);
  sort_grains();
  search_->find_pairs(placed(grains_));
  lm::for_each(
      exec_, count_,
      CountWalls{grains_.view(), walls_.view(), wall_clearance_, 1 + skin, wall_count_.view()});
  outrunning_ = 0;
  hindered_steps_ = 0;
  stage.add(
      {.bytes = 3.0 * count_ * sizeof(Grain) + 8.0 * pair_count(), .flops = 11.0 * pair_count()});
}

}  // namespace grainpack
