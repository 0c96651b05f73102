// What the protocols of all states share.
#pragma once

#include <exception>
#include <optional>

#include "dem/packing/bed.hpp"
#include "dem/packing/course.hpp"
#include "dem/packing/generate.hpp"
#include "dem/packing/plan.hpp"
#include "dem/packing/separate.hpp"
#include "lm_optimizer/dense/dense_algebra.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {

/// The means of one run, and its record.
struct Workshop {
  const Job& job;
  lm::Executor& exec;
  const Feedback& feedback;
  /// Null for the sparse solver.
  lm::DenseAlgebra* algebra;
  const lm::Stopwatch& elapsed;
  Run& run;
  Course& course;
  /// What is to stop the run, once it has saved a checkpoint.
  mutable std::exception_ptr stop;
};

/// Brings a new plan and the shop's run to where its course's checkpoint has them.
void restore_plan_and_run(const Workshop& shop, Plan& plan);

/// One random start of a plan's grains, and its way to a packing.
class Attempt {
 public:
  /// The bed's radii are the plan's times its `start_scale`, and grown by half the job's gap.
  /// A run that resumes gets its bed back, in `moved_into` if the bed had been moved there.
  Attempt(const Workshop& shop, const Plan& plan, int start, const Container* moved_into = nullptr);

  const Workshop& shop() const { return shop_; }
  Course& course() const { return shop_.course; }
  const Plan& plan() const { return plan_; }
  Bed& bed() { return *bed_; }
  /// How much larger than true the bed's radii are, to outlast rounding and to keep the gap.
  double padding() const { return padding_; }
  Separation separation();

  /// Makes one accepted LM step, if any is to be had, with the least damping that allows it.
  /// Returns whether it did.
  bool step(lm::Model& model, double least_damping);
  /// Tells the caller of the run what share of it seems done. Without checkpoints, this is where
  /// the run is stopped.
  void report(double share);
  /// With checkpoints, this is where the run saves, stops and resumes. Returns true if it has just
  /// resumed, and has restored `model`, which may be null.
  bool waypoint(BedModel* model);
  /// Adds the time since the start to the run's, once.
  void stop_clock();

  /// Ends the attempt. The grains have the plan's diameters times `size_scale`.
  Packing packing(double size_scale = 1);
  /// The container, as the bed has stretched it.
  Container container() const;

 private:
  Packing frame();
  Checkpoint checkpoint(const BedModel* model) const;

  const Workshop& shop_;
  const Plan& plan_;
  /// The bed has the largest grain first. These are their places in the plan.
  std::vector<std::uint32_t> order_;
  double padding_ = 0;
  lm::Stopwatch clock_;
  bool timing_ = true;
  double share_done_ = 0;
  std::optional<Bed> bed_;
};

/// A small bed can fail by bad luck, and another try costs little.
int most_starts(std::size_t count);

}  // namespace grainpack
