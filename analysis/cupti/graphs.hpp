// The range profiler cannot see into a CUDA graph. So a copy of each graph is kept, from which a
// kernel can be launched alone, after the nodes that it depends on.
#pragma once

#include <memory>

#include "analysis/cupti/rehearsal.hpp"

namespace meparalel {

/// Null if the graph cannot be copied.
using GraphCopy = std::shared_ptr<CUgraph_st>;

GraphCopy copy_of(CUgraph graph);

/// A launch for each kernel node, which keeps the copy alive. None if the graph has nodes whose
/// effects could not be undone, such as calls to the host.
std::optional<std::vector<Launch>> launches_in(const GraphCopy& graph);

}  // namespace meparalel
