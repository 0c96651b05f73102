// Which of the reference kernels of `meparalel bench` a stage is most like.
#pragma once

#include <span>

#include "analysis/core/map/signature.hpp"
#include "analysis/core/profile.hpp"

namespace meparalel {

struct Reference {
  std::string_view name;
  Bound bound = Bound::latency;
  /// Declared operations per declared byte.
  double intensity = 0;
  Signature signature{};
};

/// As `meparalel characterize` measured them; reference_signatures.inc says where.
std::span<const Reference> references();

/// With counters, the one with the nearest signature. Without, the one of the same bound with the
/// nearest declared intensity. Empty if none is near. `bandwidth` is that of the GPU's DRAM.
std::string_view most_resembled(const StageProfile& stage, double bandwidth);

}  // namespace meparalel
