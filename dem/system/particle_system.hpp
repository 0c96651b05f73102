// The grains during a minimisation, in an executor's memory, with their cell and their pair list.
//
// The list is Verlet's: it reaches a skin beyond touching, and is used until grains have crossed
// that skin. Here each step is bounded so that none can cross it unnoticed, and a grain that gets
// there waits for the next list. Each list sorts the grains by cell, and with them every column of
// `bodies()`, so a grain's index is good only until then. Its id stays.
//
// A system starts with spheres, and may then take a shape. Its rows are then the spheres of the
// clumps, or the bounding spheres of the convex bodies.
//
// Several processes may share a system, as `Partition` describes. Its rows then include ghosts, and
// change in number and in their ids with each list. All that changes it, or sums over it, is then
// collective.
#pragma once

#include <optional>

#include "dem/neighbors/contact_search.hpp"
#include "dem/system/batch_table.hpp"
#include "dem/system/shapes/shape_tables.hpp"
#include "dem/system/shared/partition.hpp"
#include "dem/system/system_kernels.hpp"
#include "lm_optimizer/sparse/group_step.hpp"

namespace grainpack {

struct RandomPlaces;

struct Placement {
  /// The id of the sphere that the body was put in.
  std::uint32_t rank;
  Vec3 centre;
  Quaternion orientation;
};

/// Of the first grains of a system, which are not placed at random.
struct GivenPlaces {
  std::vector<Vec3> centres;
  /// For those that are to take a shape.
  std::vector<Quaternion> orientations;
  /// Whether the other grains must start clear of them.
  bool is_kept_clear = false;
};

/// What one of several processes needs to place its run of a sample's grains.
struct SampleShare {
  lm::Communicator* processes = nullptr;
  /// The places of those grains in the whole sample.
  std::vector<std::uint64_t> tags;
  /// As `Partition` takes it.
  double sight = 0;
};

class ParticleSystem {
 public:
  /// The part of the skin that is set aside for inflation and scaling.
  static constexpr double most_inflation = 0.01;

  /// `radii` fall from first to last after the given grains', and a grain's id is its place among
  /// them. None is placed yet.
  ParticleSystem(lm::Executor& exec, const Container& container, std::span<const double> radii,
                 double wall_clearance, Seed seed, GivenPlaces given = {},
                 const SampleShare& share = {});
  ParticleSystem(const ParticleSystem&) = delete;
  ParticleSystem& operator=(const ParticleSystem&) = delete;

  lm::Executor& exec() const { return bodies_.exec(); }
  int dim() const { return cell_.dim; }
  /// The rows placed so far.
  Index count() const { return bodies_.rows(); }
  bool complete() const { return (partition_ ? all_bodies() : count()) >= sample_count_; }

  Table& bodies() { return bodies_; }
  View<const std::uint32_t> ids() const { return ids_.view(); }
  Tags tags() const {
    return {ids(), partition_ ? partition_->tags.view() : View<const std::uint64_t>{}};
  }
  /// The radii that the system was made with, by id.
  View<const double> radii() const { return (partition_ ? row_radii_ : radii_).view(); }
  /// By id, and wrapped into the cell.
  std::vector<Grain> to_host();
  /// The table of contacts, which costs time and memory only from the first call on.
  ContactTable& contact_table();

  /// Empty unless the grains differ in more than their sizes.
  std::optional<BatchTable> batches;
  /// Is due before any grain is placed.
  void take_batches(std::optional<BatchTable> table);

  lm::Communicator& processes() const {
    return lm::or_alone(partition_ ? &partition_->processes : nullptr);
  }
  /// Of all processes, without ghosts.
  Index all_spheres() const { return partition_ ? partition_->all_spheres : count(); }
  Index all_bodies() const { return partition_ ? partition_->all_bodies : body_count(); }
  /// Null unless processes share the system.
  lm::Halo* halo() const { return partition_ ? &partition_->halo() : nullptr; }
  lm::Halo* body_halo() const { return partition_ ? &partition_->body_halo() : nullptr; }
  lm::Ghosts ghosts() const { return partition_ ? partition_->ghosts() : lm::Ghosts{}; }
  /// Where this process's own bodies were when the list was built.
  Subdomain region() const { return partition_ ? partition_->regions().own : Subdomain{}; }
  /// A larger grain has ghosts round it only as far as its pairs reach.
  double usual_radius() const { return partition_ ? partition_->usual_radius() : infinity; }
  /// For each body here of a shared system, its place in the whole sample.
  std::vector<std::uint64_t> body_tags() const;

  /// Of a kernel's values over the rows of all processes, without ghosts.
  template <class Kernel>
  lm::ValueOf<Kernel> sum(const Kernel& kernel) const {
    return lm::sum_over(exec(), halo(), count(), kernel);
  }

  /// Adds the given grains, or else the largest size class that is still missing, at random places.
  /// Throws InputError if a grain fits nowhere.
  void place_next_class();
  /// Moves some of the grains that overlap to other random places.
  void relocate_stuck_grains();
  /// Other random places than any so far, among the grains as the list has them.
  RandomPlaces other_random_places();
  /// Moves the marked grains of a shared system to such places, and returns how many found none.
  /// With `attempts`, a place must be wholly clear. The pair list is then due.
  Index seek_other_places(const RandomPlaces& places, View<const std::uint8_t> marks,
                          std::uint32_t attempts);
  /// Whether the walls are so near each other that they can press all grains into one plane or
  /// line.
  bool is_thin() const;
  /// Moves each grain at random, by up to a share of its radius along each axis.
  void nudge(double share);
  /// Moves grains by any distance, and builds the list anew.
  void jump(View<const GrainStep> step);
  /// Moves the bodies about some levels, and builds the list anew.
  void shift_levels(std::span<const LevelShift> shifts);
  /// Adds grains to a complete system.
  void add(View<const Grain> grains);

  /// Puts a body inside each sphere of a complete system, with these equivalent radii by id, times
  /// `size`. Its padding is the walls' clearance. The pair list is then due. With `templates`,
  /// each batch has a clump of its own, and `shape` only stands for them.
  void take_shape(SharedShape shape, std::span<const double> equivalent_radii, double size,
                  std::vector<SharedShape> templates = {});
  /// Null until then.
  const GrainShape* shape() const { return shape_.get(); }
  bool has_convex_bodies() const { return convex_.has_value(); }
  bool has_clumps() const { return clumps_.has_value(); }
  Index body_count() const { return clumps_ ? clumps_->clumps.rows() : count(); }
  /// Empty without clumps.
  ClumpView clumps(bool after_step = false) const;
  ClumpTable& clump_table() { return clumps_.value(); }
  ConvexTable& convex() { return convex_.value(); }
  /// In the order of the clumps, and wrapped into the cell.
  std::vector<Placement> placements() const;

  /// The box that the grains were placed in, as it has been stretched.
  const Domain& cell() const { return cell_; }
  const Walls& walls() const { return walls_; }
  /// The grains' places stretch with the cell. A round wall or a mesh cannot.
  void scale(const Scaling& scaling);
  /// Puts the grains, where they are, in a roomier container with the same periodic axes.
  void move_into(const Container& container);

  /// The factor by which the radii have grown since the system was made.
  double common_size_factor() const;
  /// Gives the grains, whose radii lie between these, new ids in the order of their sizes.
  void rank_by_size(double least_radius, double most_radius);
  /// Gives each grain the radius of its id, times a factor.
  void take_ranked_sizes(double factor);

  double inflation() const { return inflation_; }
  void set_inflation(double inflation);
  Contacts contacts() const { return contacts_of(grains_); }
  StepBounds step_bounds() const;
  Index pair_count() const { return search_->pair_count(); }
  /// The least work of looking at each listed pair once.
  lm::Work pass_over_pairs() const;

  /// Returns the contacts after a step that keeps to `step_bounds`.
  template <class Step>
  Contacts move(View<const Step> step, bool changes_sizes, double unit = 1) {
    LM_EXPECT(step.size >= count());
    const lm::ScopedStage stage(
        exec().observer(), lm::stage::update,
        {.bytes = count() * (3.0 * sizeof(Grain) + sizeof(Step)), .flops = 25.0 * count()});
    trial_motion_ = lm::apply_and_sum(
        exec(), halo(), count(),
        MoveGrains<Step>{grains_.view(), step, step_bounds(), trial_.view(), unit});
    reshaped_ = reshaped_ || changes_sizes;
    return contacts_of(trial_);
  }
  /// The same for clumps.
  Contacts move_clumps(lm::Twists& solver, double unit = 1);
  /// Makes the step last tried.
  void accept();

  /// Whether grains are outrunning the pair list. With `is_patient`, more may wait for it.
  bool list_is_due(bool is_patient = false) const;
  void build_list();
  /// Finds the grains near any point, as long as none has moved since the list was built.
  GrainGrid grid() const { return search_ ? search_->grid() : GrainGrid{}; }
  /// Changes with each new list.
  Index list_number() const { return list_number_; }

  /// From now on, the system keeps what `exchange` needs.
  void make_resumable() {
    bodies_.attach("searched", searched_);
    resumable_ = true;
  }
  /// Makes room in an empty system for a checkpoint's grains. False unless they are whole size
  /// classes of this one. A shared system only takes note of them, and of the rows that they have.
  bool prepare_for(Index saved, Index rows = 0);
  /// Saves or restores the system, with all columns that are attached. Throws InputError, with the
  /// bare cause, if a shared one's parcels make no sense.
  void exchange(const Archive& archive);

 private:
  Contacts contacts_of(const lm::Buffer<Grain>& grains) const;
  RandomPlaces random_places() const;
  void resize(Index rows);
  void start_search();
  void place_given();
  [[noreturn]] void refuse_largest_grain() const;
  void sort_bodies(lm::Buffer<Grain>& by);
  void list_pairs(lm::Buffer<Grain>& by);
  /// Builds the list, and lets grains that have just been placed take the longest steps.
  void list_newly_placed();
  void make_list_due();
  void scale_list(const Scaling& scaling);
  double skin() const;
  BatchView batch_view() const;
  /// Returns the radius of the largest sphere.
  double make_clumps(std::vector<SharedShape> templates, std::span<const double> equivalent_radii);
  /// False if that has outrun the pair list.
  bool scale_clumps(const Scaling& scaling);

  void join(const SampleShare& share, std::span<const double> radii);
  lm::Buffer<Grain> place_waiting(Index first, Index end, Index stride, bool ignores_others);
  void cut_for_start();
  void place_shared_class();
  void relocate_shared_grains(const RandomPlaces& places);
  void migrate_and_sort(lm::Buffer<Grain>& by);
  void exchange_shared_bodies(const Archive& archive);

  WallBuffers wall_buffers_;
  Walls walls_;
  Domain cell_;
  double wall_clearance_;
  double inflation_ = 0;
  Seed seed_;
  lm::Buffer<double> radii_;
  GivenPlaces given_;
  /// The given grains come first, as one class.
  std::vector<SizeClass> classes_;
  double largest_radius_;
  Index sample_count_;
  std::size_t placed_classes_ = 0;

  Table bodies_;
  lm::Buffer<Grain> grains_{exec()};
  lm::Buffer<std::uint32_t> ids_{exec()};
  std::optional<ContactTable> contact_table_;

  /// In a shared system, `radii_`, these tags and the table of batches are of the grains that this
  /// process is to place, and the first two go once all are placed. The two columns go with the
  /// rows, until those take a shape.
  std::unique_ptr<Partition> partition_;
  lm::Buffer<std::uint64_t> waiting_tags_{exec()};
  std::vector<Index> waiting_class_start_;
  lm::Buffer<double> row_radii_{exec()};
  lm::Buffer<std::uint32_t> row_batches_{exec()};
  /// After the step last tried.
  lm::Buffer<Grain> trial_{exec()};
  Motion trial_motion_;
  /// The bound of a step, in radii.
  double near_ = 0;

  SharedShape shape_;
  /// The factor by which the bodies have been scaled.
  double size_ = 1;
  std::optional<ClumpTable> clumps_;
  std::optional<ConvexTable> convex_;

  std::optional<ContactSearch> search_;
  /// A slender body's list needs a thinner skin than its bounding sphere's would be.
  double skin_share_ = 1;
  Index list_number_ = 0;
  /// The grains when the list was built, scaled as they have been since.
  lm::Buffer<Grain> listed_;
  lm::Buffer<std::uint8_t> wall_count_;
  /// Whether radii or the cell have ever changed, so that each search needs new grids.
  bool reshaped_ = false;
  /// Summed over the steps since the list was built.
  Index outrunning_ = 0;
  int hindered_steps_ = 0;
  /// How much `scale` has closed the gaps since then.
  double drift_ = 0;

  /// Scaling rounds, and cannot be undone. So a run that resumes builds its list from the grains
  /// and the cell as the search saw them, and scales that again.
  bool resumable_ = false;
  lm::Buffer<Grain> searched_{exec()};
  Vec3 searched_corner_ = cell_.high;
  std::vector<Scaling> scalings_;
};

}  // namespace grainpack
