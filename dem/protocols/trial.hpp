// One random start of a sample's grains, and its way to a packing. This is what stages work on.
#pragma once

#include <exception>
#include <variant>

#include "dem/protocols/friction/frictional_relaxation.hpp"
#include "dem/protocols/generate.hpp"
#include "dem/protocols/initial_sample.hpp"
#include "dem/protocols/relaxation.hpp"
#include "dem/protocols/separation.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {

/// What the trials of a frictional bed have learnt, in solid fractions. Each is 0 until it is
/// known.
struct DensitySearch {
  double loosest = 0;
  double densest = 0;
  /// A looser bed has not borne the job's stresses.
  double least_stable = 0;
  /// Is added to the aim, for what the last stages change.
  double correction = 0;
  /// How often a density within the known range has seemed to be out of it.
  int misses = 0;
  /// Whether a job with one stress has given up on making it equal along the axes.
  bool settles_for_mean = false;
};

/// The means of one run, and its record.
struct RunContext {
  const Job& job;
  lm::Executor& exec;
  const Feedback& feedback;
  /// Null for the sparse solver.
  lm::DenseAlgebra* algebra;
  const lm::Stopwatch& elapsed;
  /// A trial that ends for a fresh start may change the count.
  InitialSample sample;
  Run run;
  /// A small bed can fail by bad luck, and another try costs little: the starts may have 2,000
  /// grains in all.
  const int most_starts =
      only_moves(job) ? 1 : static_cast<int>(std::clamp<Index>(2000 / sample.count, 1, 20));
  /// Which of the state's ways to a bed is being tried, and whether one was left before it failed.
  int route = 0;
  bool has_left_a_route = false;
  /// The highest solid fraction at which a trial has jammed.
  double densest = 0;
  DensitySearch search;
  /// The trials so far on this route, and those of them that failed.
  int start = 0;
  int failures = 0;
  /// The last counts that did not fill a fixed container, and that overfilled it.
  Index too_few = 0;
  Index too_many = 0;
  /// Whether any step has been taken, in this run or the one that it resumes.
  bool has_progressed = false;
  /// What is to stop the run, once it has saved a checkpoint.
  std::exception_ptr stop;
};

class PackingTrial {
 public:
  /// The system's radii are the sample's times its `start_scale`, and grown by the `padding`.
  PackingTrial(RunContext& run_context, LoadControl load_control);

  RunContext& context;
  const Job& job = context.job;
  const InitialSample& sample = context.sample;
  const LoadControl control;
  std::optional<Packing> result;

  ParticleSystem& system() { return *system_; }
  /// How much larger than true the system's radii are, to outlast rounding and to keep the gap.
  double padding() const { return padding_; }
  /// The container, as the system has stretched it.
  Container container() const;
  /// Takes away the lid, and moves a flat top out of the way.
  void open_top();
  bool is_open_topped() const { return open_topped_; }
  double largest_diameter() const { return sample.largest; }
  /// The largest grain over the smallest.
  double size_ratio() const { return sample.largest / sample.smallest; }
  /// The spheres that are placed for a shape, over the bodies' bounding spheres.
  double bounding_factor() const { return bounding_factor_; }
  /// Puts the job's bodies in the system's spheres, with their sizes times a factor.
  void take_shape(double size);
  /// Stiffens the soft species of a mixture to suit the load, once the bed has its forces. Returns
  /// whether that has changed them.
  bool follow_load(Loading& loading);

  /// Each of these four ends the minimisation before it, with its momentum.
  Separation& start_separation() { return minimization_.emplace<Separation>(*this); }
  Relaxation& apply_load(Loading loading);
  FrictionalRelaxation& start_sliding(const Loading& loading);
  void stop_minimizing() { minimization_.emplace<std::monostate>(); }
  Separation& separation() { return std::get<Separation>(minimization_); }
  Relaxation& relaxation() { return std::get<Relaxation>(minimization_); }
  FrictionalRelaxation& frictional() { return std::get<FrictionalRelaxation>(minimization_); }
  bool is_separating() const { return std::holds_alternative<Separation>(minimization_); }
  bool has_friction() const { return std::holds_alternative<FrictionalRelaxation>(minimization_); }
  /// Under load, with or without friction.
  const Balance& balance() {
    return has_friction() ? frictional().balance() : relaxation().balance();
  }
  /// Makes one of the steps that a stage has set going. False if the stage is to decide again.
  bool step();

  /// Tells the caller what share of the run seems done. Without checkpoints, this is where the run
  /// is stopped.
  void report(double share);
  /// Adds the time since the last call, or since the start, to the run's.
  void book_time();
  void exchange(const Archive& archive);

  /// The grains in the order of their ids, with the sample's diameters times `size_scale`, or with
  /// their own where the state adds grains. Each of several processes gets its slice of them.
  Packing packing(double size_scale = 1);
  /// Of each shaped grain of the sample, in a packing, and then their number.
  std::vector<Index> first_rows() const;

  /// Ends the trial with no result.
  void start_afresh() {
    book_time();
    abandoned_ = true;
  }
  /// The same, and the next trial is the first on another route.
  void take_route(int route) {
    start_afresh();
    context.route = route;
    context.start = -1;
    context.failures = 0;
  }
  bool ended() const { return abandoned_ || result; }

 private:
  Packing frame();
  void set_spheres(Packing& packing, double size_scale);
  void set_bodies(Packing& packing, double size_scale);
  std::vector<Traction> tractions();

  /// The system has the grains of a start first, and the largest first among those and the new
  /// ones. These are their places in the sample.
  std::vector<std::uint32_t> order_;
  double padding_ = 0;
  double bounding_factor_ = 1;
  lm::Stopwatch clock_;
  double share_done_ = 0;
  bool open_topped_ = false;
  bool abandoned_ = false;
  std::optional<ParticleSystem> system_;
  /// Checkpoints hold the index of this.
  std::variant<std::monostate, Separation, Relaxation, FrictionalRelaxation> minimization_;
};

/// From the rows that a force's two grains have in a packing, which lists the earlier one first.
template <class Listed>
Listed traction_between(Index own, Index other, const ListedForce& force) {
  using Row = decltype(Listed::first);
  const float sign = own <= other ? 1 : -1;
  const auto oriented = [&](const lm::Vector3<float>& v) {
    return std::array{sign * v.x, sign * v.y, sign * v.z};
  };
  return {static_cast<Row>(std::min(own, other)), static_cast<Row>(std::max(own, other)),
          oriented(force.normal), oriented(force.share)};
}

/// Without a fill height, and with a flat top well out of the way of grains of this size.
Container open_topped(Container container, double largest_diameter);

}  // namespace grainpack
