// Makes stages of the NVTX ranges of a program that knows nothing of Meparalel.
#pragma once

#include "analysis/core/trace.hpp"

namespace meparalel {

struct NvtxRange {
  std::string name;
  std::uint64_t thread = 0;
  Period time;
};

/// Fills a trace's time from `begin` to its end with spans: the innermost range of the thread whose
/// ranges hold the most of the GPU's work, and stages of Meparalel's own between them. Does nothing
/// if no range holds any work.
void add_nvtx_spans(Trace& trace, std::vector<NvtxRange> ranges, double begin);

}  // namespace meparalel
