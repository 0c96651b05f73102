#pragma once

#include <optional>

#include "dem/job/checkpoint.hpp"
#include "dem/neighbors/contact_search.hpp"
#include "dem/packing/bed_kernels.hpp"
#include "dem/packing/seed.hpp"

namespace grainpack {

struct RandomPlaces;

/// The grains during a minimisation, with their pair list, in an executor's memory.
class Bed {
 public:
  /// `radii` fall from first to last. The bed starts empty.
  Bed(lm::Executor& exec, const Container& container, std::span<const double> radii,
      double wall_clearance, Seed seed);

  lm::Executor& exec() const { return exec_; }
  int dim() const { return region_.dim; }
  /// The grains placed so far.
  Index count() const { return count_; }
  bool complete() const { return count_ >= radii_.size(); }

  /// Adds the largest size class that is still missing, at random places.
  /// Throws InputError if a grain fits nowhere.
  void place_next_class();
  /// Moves some of the grains that overlap to other random places. All are then in another order.
  void relocate_stuck_grains();

  double inflation() const { return inflation_; }
  /// At most `most_inflation`.
  void set_inflation(double inflation) { inflation_ = inflation; }
  static constexpr double most_inflation = 0.01;

  /// Multiplies all radii, and the container's last length with the grains' places along it.
  void scale(double size_factor, double length_factor = 1);
  /// The box that the grains were placed in, as it has been stretched.
  const Domain& region() const { return region_; }
  /// Puts the grains, where they are, in a roomier container with the same periodic axes.
  void move_into(const Container& container);
  /// The radii that the bed was made with.
  View<const double> radii() const { return radii_.view(); }
  /// Each grain's place among them. Grains may trade places.
  View<std::uint32_t> ranks() { return origin_.view().slice(0, count_); }
  /// For a caller who changes radii. The pair list is then due.
  View<Grain> edit_grains();
  /// Other random places than any so far, among the grains as they are. Sorts them.
  RandomPlaces fresh_random_places();
  /// Adds grains to a complete bed. All are then in another order.
  void add(View<const Grain> grains);

  Residuals residuals() const { return residuals_at(grains_); }
  StepBounds step_bounds() const;
  Index pair_count() const { return search_->pair_count(); }
  /// The least work of looking at each listed pair once.
  lm::Work pass_over_pairs() const;

  /// Sums the residuals at the current point, and keeps that as `overlaps`.
  const Overlaps& evaluate();
  const Overlaps& overlaps() const { return overlaps_; }

  /// Returns the residuals after a step that keeps to `step_bounds`.
  template <class Step>
  Residuals move(View<const Step> step, bool with_growth);
  /// The same without growth, but returns their cost.
  template <class Step>
  double try_step(View<const Step> step);
  /// Makes the step last tried.
  void accept();

  /// Whether grains are outrunning the pair list.
  bool list_is_due() const;
  /// Builds the pair list anew if it is due, and says whether it did. The grains
  /// are then in another order: grain i was grain `order()[i]`.
  bool refresh_list();
  View<const std::uint32_t> order() const { return search_->order(); }

  /// In the order of the radii, wrapped into the container.
  std::vector<Grain> to_host();

  /// From now on, the bed keeps what `save` needs.
  void make_resumable() { resumable_ = true; }
  void save(Checkpoint& checkpoint) const;
  /// Fills an empty bed. False if the checkpoint's grains are not whole size classes of this one.
  bool restore(const Checkpoint& checkpoint);

 private:
  View<Grain> placed(lm::Buffer<Grain>& buffer) const { return buffer.view().slice(0, count_); }
  Residuals residuals_at(const lm::Buffer<Grain>& grains) const;
  RandomPlaces random_places() const;
  void start_search();
  void sort_grains();
  void build_list();
  void note_scaling(double size_factor, double length_factor);
  template <class Self, class Visit>
  static void for_each_scalar(Self& bed, Visit visit);

  lm::Executor& exec_;
  WallBuffers wall_buffers_;
  Walls walls_;
  Domain region_;
  double wall_clearance_;
  Seed seed_;
  std::vector<SizeClass> classes_;
  std::size_t placed_classes_ = 0;
  Index count_ = 0;
  double inflation_ = 0;
  /// Whether radii or the region have ever changed, so that each search needs new grids.
  bool reshaped_ = false;

  lm::Buffer<double> radii_;
  lm::Buffer<Grain> grains_;
  lm::Buffer<Grain> trial_;
  lm::Buffer<Grain> listed_;
  /// Each grain's place among the radii, which stays with it through every sort.
  lm::Buffer<std::uint32_t> origin_;
  lm::Buffer<std::uint32_t> spare_origin_;
  lm::Buffer<std::uint8_t> wall_count_;
  std::optional<ContactSearch> search_;

  Overlaps overlaps_;
  Overlaps trial_overlaps_;
  Motion trial_motion_;
  double near_ = 0;
  /// Summed over the steps since the list was built.
  Index outrunning_ = 0;
  int hindered_steps_ = 0;
  /// How much `scale` has closed the gaps since then.
  double drift_ = 0;

  /// Only if resumable: the calls of `scale` since then, and the bed before the first of them.
  bool resumable_ = false;
  std::vector<std::array<double, 2>> scalings_;
  lm::Buffer<Grain> searched_{exec_};
  double searched_length_ = 0;
};

}  // namespace grainpack
