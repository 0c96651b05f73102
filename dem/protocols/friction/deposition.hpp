#pragma once

#include "dem/protocols/protocol.hpp"

namespace grainpack {

/// Whether the next trial has friction. The densest bed is the frictionless one.
bool is_deposited(const RunContext& context);
Protocol deposition_protocol(const RunContext& context);

}  // namespace grainpack
