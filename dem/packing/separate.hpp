#pragma once

#include <functional>
#include <memory>

#include "dem/job/run.hpp"
#include "dem/packing/bed.hpp"
#include "dem/packing/bed_model.hpp"
#include "dem/packing/course.hpp"

namespace grainpack {

/// The protocol of the state `free`: LM stages that take a random start to no overlap.
struct Separation {
  /// Joins the grains that the bed holds now to a step solver.
  std::function<std::unique_ptr<BedModel>(Bed&)> make_model;
  /// Called after each LM iteration with the share of the work that seems done. It may throw.
  std::function<void(double share)> on_iteration;
  /// As `Attempt::waypoint`.
  std::function<void(BedModel&)> waypoint;
  /// Receives the iterations.
  Run& run;
  Course& course;

  /// Fills an empty bed and moves its grains apart. Returns false if it stalls with overlaps left.
  bool separate(Bed& bed) const;
  /// Fills an empty bed and removes the deep overlaps.
  void loosen(Bed& bed) const;
  /// After a stall: the factor by which the grains would have to shrink in order to fit.
  double fitting_size_factor(Bed& bed) const;

 private:
  void place(Bed& bed) const;
  /// Minimises until solved, stalled or out of iterations. True if solved.
  bool minimize(const Bed& bed, BedModel& model, Index most_iterations) const;
};

}  // namespace grainpack
