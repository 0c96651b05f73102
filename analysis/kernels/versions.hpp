// What every version of a kernel shares.
//
// A version is an overload `solve(Tag, problem, observer)`. It takes and leaves its data in host
// memory. It marks its arithmetic as stages, and does its allocations and copies outside them.
#pragma once

#include "analysis/harness/vector_clones.hpp"
#include "lm_optimizer/trace/observer.hpp"

namespace meparalel {

struct Serial {};
struct OpenMp {};
struct OpenMpTarget {};
struct OpenAcc {};
struct Cuda {};
struct OpenBlas {};
struct CuBlas {};

/// Whether a region of that model runs on a GPU now, as the region itself sees it. The runtime
/// falls back to the host without a word. Defined only if `offload_built`.
bool reaches_gpu(OpenMpTarget);
bool reaches_gpu(OpenAcc);

}  // namespace meparalel
