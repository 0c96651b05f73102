// Which trials a frictional job needs, to meet its density or to say why it cannot.
//
// A bed is made denser by lowering its friction for a while. Where that falls short, it takes turns
// with the frictionless bed, each with new seeds. A relative density, and the message for a density
// out of range, first need a trial for each end of the range.
#pragma once

#include "dem/protocols/trial.hpp"

namespace grainpack {

struct DensityPlan {
  /// Whether the trial begins with the frictionless bed.
  bool from_densest = false;
  bool is_nearly_densest = false;
  /// Whether it only finds its end of the range.
  bool measures = false;
  /// The solid fraction that the bed is to have. 0 if it takes what comes.
  double wanted = 0;
};

/// Throws Unreachable, with the range, once that is known to leave out the job's density.
DensityPlan plan_density(const RunContext& context);

/// Of a bed that fills its container.
inline double fraction_now(PackingTrial& trial) {
  return trial.balance().solids / trial.container().volume();
}

/// The solid fraction at which to stop lowering the friction, or 0.
double density_aim(const RunContext& context);

/// Whether two solid fractions differ by no more than a void ratio may be missed.
bool is_near(double fraction, double wanted);
/// The same for a finished bed. After some trials, one for a relative density passes with a warning
/// if luck explains its miss.
bool is_near_enough(PackingTrial& trial, double fraction, double wanted);

/// Each of these ends the trial. The bed has come to rest at this solid fraction, and is not the
/// wanted one.
void note_end_of_range(PackingTrial& trial, double fraction);
void note_too_loose(PackingTrial& trial, double fraction);
/// `was_eased` says whether the bed could have been looser.
void note_too_dense(PackingTrial& trial, double fraction, bool was_eased);
/// The wanted bed has flowed under the job's stresses.
void note_unstable(PackingTrial& trial);
/// Starts afresh, or throws Unreachable with the cause once the starts are used up.
void try_another_path(PackingTrial& trial, const std::string& cause);

}  // namespace grainpack
