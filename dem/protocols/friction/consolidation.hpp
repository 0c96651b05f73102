#pragma once

#include "dem/protocols/protocol.hpp"

namespace grainpack {

/// A stressed bed with friction, or with a stress for each axis.
Protocol consolidation_protocol(const RunContext& context);

}  // namespace grainpack
