#include "dem/packing/bed.hpp"

#include "dem/model/errors.hpp"
#include "dem/neighbors/grain_grid.hpp"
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
      wall_buffers_(exec, container),
      walls_(wall_buffers_.view()),
      region_(walls_.box),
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
    start_search();
  }
  near_ = most_near;
  build_list();
}

RandomPlaces Bed::fresh_random_places() {
  ++seed_.round;
  build_list();
  return random_places();
}

void Bed::relocate_stuck_grains() {
  const RandomPlaces places = fresh_random_places();
  {
    const lm::ScopedStage stage(exec_.observer(), lm::stage::start);
    lm::for_each(exec_, count_, RelocateGrains{places, residuals(), origin_.view(), trial_.view()});
    grains_.swap(trial_);
  }
  near_ = most_near;
  build_list();
}

void Bed::scale(double size_factor, double length_factor) {
  const lm::ScopedStage stage(exec_.observer(), lm::stage::update,
                              {.bytes = 4.0 * count_ * sizeof(Grain), .flops = 8.0 * count_});
  note_scaling(size_factor, length_factor);
  for (const View<Grain> grains : {grains_.view(), listed_.view()}) {
    lm::for_each(exec_, count_, ScaleGrains{grains, size_factor, length_factor, region_});
  }
  const int axis = dim() - 1;
  const double longer = (length_factor - 1) * region_.extent()[axis];
  region_.high[axis] += longer;
  walls_.box.high[axis] += longer;
  drift_ += std::log(size_factor / length_factor);
  reshaped_ = true;
}

void Bed::move_into(const Container& container) {
  wall_buffers_ = WallBuffers(exec_, container);
  walls_ = wall_buffers_.view();
  if (count_ > 0) build_list();
}

View<Grain> Bed::edit_grains() {
  reshaped_ = true;
  hindered_steps_ = most_hindered_steps;
  return placed(grains_);
}

void Bed::add(View<const Grain> grains) {
  const Index total = count_ + grains.size;
  trial_.reset(total);
  exec_.copy(trial_.data(), grains_.data(), count_ * sizeof(Grain));
  exec_.copy(trial_.data() + count_, grains.data, grains.size * sizeof(Grain));
  grains_.swap(trial_);
  spare_origin_.reset(total);
  exec_.copy(spare_origin_.data(), origin_.data(), count_ * sizeof(std::uint32_t));
  lm::for_each(exec_, grains.size, CountUp{spare_origin_.view(), count_});
  origin_.swap(spare_origin_);
  trial_.reset(total);
  listed_.reset(total);
  spare_origin_.reset(total);
  wall_count_.reset(total);
  count_ = total;
  reshaped_ = true;
  near_ = most_near;
  build_list();
}

StepBounds Bed::step_bounds() const {
  return {.listed = listed_.view(), .near = near_, .allowance = skin - most_inflation};
}

const Overlaps& Bed::evaluate() {
  const lm::ScopedStage stage(exec_.observer(), lm::stage::update, pass_over_pairs());
  return overlaps_ = lm::reduce(exec_, count_, SumOverlaps{residuals()});
}

template <class Step>
Residuals Bed::move(View<const Step> step, bool with_growth) {
  const lm::ScopedStage stage(
      exec_.observer(), lm::stage::update,
      {.bytes = count_ * (3.0 * sizeof(Grain) + sizeof(Step)), .flops = 25.0 * count_});
  trial_motion_ =
      lm::reduce(exec_, count_,
                 MoveGrains<Step>{grains_.view(), step, with_growth, step_bounds(), trial_.view()});
  reshaped_ = reshaped_ || with_growth;
  return residuals_at(trial_);
}

template <class Step>
double Bed::try_step(View<const Step> step) {
  const Residuals moved = move(step, false);
  const lm::ScopedStage stage(exec_.observer(), lm::stage::update, pass_over_pairs());
  trial_overlaps_ = lm::reduce(exec_, count_, SumOverlaps{moved});
  return trial_overlaps_.cost;
}

template Residuals Bed::move(View<const lm::Displacement>, bool);
template Residuals Bed::move(View<const GrainStep>, bool);
template double Bed::try_step(View<const lm::Displacement>);
template double Bed::try_step(View<const GrainStep>);

lm::Work Bed::pass_over_pairs() const {
  return {.bytes = 1.0 * count_ * sizeof(Grain) + 4.0 * pair_count(), .flops = 20.0 * pair_count()};
}

void Bed::accept() {
  grains_.swap(trial_);
  overlaps_ = trial_overlaps_;
  const double rms_step = std::sqrt(trial_motion_.squared_steps / count_);
  near_ = std::clamp(near_per_step * rms_step, least_near, most_near);
  outrunning_ += trial_motion_.outrunning;
  hindered_steps_ += trial_motion_.outrunning > 0 ? 1 : 0;
}

bool Bed::list_is_due() const {
  // Grains wait at the end of their allowance, so the list is always valid. Among millions, some
  // grain always gets there, and a few may as well wait some steps.
  return outrunning_ > most_waiting_share * count_ || hindered_steps_ >= most_hindered_steps ||
         drift_ >= most_inflation / 2;
}

bool Bed::refresh_list() {
  if (!list_is_due()) return false;
  build_list();
  return true;
}

std::vector<Grain> Bed::to_host() {
  lm::for_each(exec_, count_,
               RestoreOrder{grains_.view(), origin_.view(), walls_.box, trial_.view()});
  return trial_.to_host();
}

Residuals Bed::residuals_at(const lm::Buffer<Grain>& grains) const {
  PairList pairs = search_->pairs();
  pairs.period = region_.extent();
  return {.grains = grains.view(),
          .pairs = pairs,
          .walls = walls_,
          .wall_count = wall_count_.view(),
          .wall_clearance = wall_clearance_,
          .inflation = inflation_,
          .weight_per_radius = 1 / classes_[0].largest_radius};
}

RandomPlaces Bed::random_places() const {
  return {.walls = walls_,
          .wall_clearance = wall_clearance_,
          .seed = seed_,
          .grid = search_ ? search_->grid() : GrainGrid{},
          .others = listed_.view()};
}

void Bed::start_search() {
  search_.emplace(exec_, region_, std::span(classes_).first(placed_classes_), 1 + skin);
}

void Bed::sort_grains() {
  search_->sort(placed(grains_), placed(listed_));
  lm::for_each(exec_, count_, CopyGrains{listed_.view(), grains_.view()});
  lm::for_each(exec_, count_,
               lm::Gather<std::uint32_t>{order(), origin_.view(), spare_origin_.view()});
  origin_.swap(spare_origin_);
}

void Bed::build_list() {
  lm::ScopedStage stage(exec_.observer(), lm::stage::neighbors);
  if (reshaped_) search_->regrid(region_, take_census(exec_, placed(grains_)));
  sort_grains();
  search_->find_pairs(placed(grains_));
  lm::for_each(exec_, count_,
               CountWalls{grains_.view(), walls_, wall_clearance_, 1 + skin, wall_count_.view()});
  outrunning_ = 0;
  hindered_steps_ = 0;
  drift_ = 0;
  scalings_.clear();
  stage.add(
      {.bytes = 3.0 * count_ * sizeof(Grain) + 8.0 * pair_count(), .flops = 11.0 * pair_count()});
}

}  // namespace grainpack
