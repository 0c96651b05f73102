// The protocols. Each takes a plan to a packing in its state, or throws Unreachable.
#pragma once

#include "dem/packing/attempt.hpp"

namespace grainpack {

Packing make_free(const Workshop& shop, const Plan& plan);
/// The states `jammed`, `dense` and `stressed`.
Packing make_rigid(const Workshop& shop, Plan plan);
Packing make_settled(const Workshop& shop, Plan plan);
Packing make_filled(const Workshop& shop, const Plan& plan);

}  // namespace grainpack
