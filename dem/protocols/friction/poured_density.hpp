// The density of a settled bed with friction, whose top is rough.
//
// A void ratio refers to the top of the highest grain, as the summary does. That grain stands out
// by chance, so a relative density goes by the centre of mass instead. Either height is called the
// bed's level.
#pragma once

#include "dem/protocols/trial.hpp"

namespace grainpack {

double level_now(PackingTrial& trial);
/// Huge if the bed takes the density that comes.
double aimed_level(const PackingTrial& trial);

/// Ends the trial, with the bed if it has any density that is wanted. `was_eased` says whether it
/// could have been looser.
void check_density(PackingTrial& trial, bool was_eased);

}  // namespace grainpack
