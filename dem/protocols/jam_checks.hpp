// Whether a compressed bed has truly jammed, and what to try next if it has not. Each check ends
// the trial for a fresh start, or throws Unreachable, unless it passes.
#pragma once

#include "dem/protocols/trial.hpp"

namespace grainpack {

/// Starts afresh if starts are left, and else gives up. Returns false, as a stage that is done
/// does.
bool try_again(PackingTrial& trial, const std::string& cause);
/// For a bed that fills its container only with its sizes times `scale`.
void try_another_count(PackingTrial& trial, double scale);

/// A few grains can swell without ever holding each other. Soft ones may be somewhat wider than
/// their container, by this factor.
bool check_width(PackingTrial& trial, double factor = 1.1);
bool check_held(PackingTrial& trial);
bool check_balance(PackingTrial& trial, double tolerance);
/// Checks that the grains hold each other, and any lid.
bool is_held(PackingTrial& trial);

/// Chambers that grains cannot pass between jam each at sizes of its own, and the first to do so
/// ends the run.
void warn_of_loose_chambers(PackingTrial& trial);

/// No other count or start would help there, and each takes long.
[[noreturn]] void refuse_caught_grains(const Job& job);

}  // namespace grainpack
