// Whether two runs did the same work, and were measured alike.
#pragma once

#include "analysis/core/compare/difference.hpp"

namespace meparalel {

/// The processor that computed, as exactly as the trace names it.
std::string processor_of(const Trace& trace);

std::vector<Warning> warnings_between(const Trace& a, const Trace& b);

}  // namespace meparalel
