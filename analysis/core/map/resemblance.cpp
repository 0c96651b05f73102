#include "analysis/core/map/resemblance.hpp"

#include <algorithm>

namespace meparalel {
namespace {

constexpr Reference measured_references[] = {
#include "analysis/core/map/reference_signatures.inc"
};

/// Work with no operations, or with no bytes, lies at an end of the scale.
double log_intensity(double intensity) { return std::log(std::clamp(intensity, 1e-6, 1e12)); }

}  // namespace

std::span<const Reference> references() { return measured_references; }

std::string_view most_resembled(const StageProfile& stage, double bandwidth) {
  if (stage.counters) {
    const Signature own = signature_of(*stage.counters, bandwidth);
    return std::ranges::min(references(), {},
                            [&](const Reference& reference) {
                              return distance_between(own, reference.signature);
                            })
        .name;
  }
  if (!stage.declared) return {};
  const double own = log_intensity(stage.declared->flops / stage.declared->bytes);
  const Reference nearest = std::ranges::min(references(), {}, [&](const Reference& reference) {
    return std::pair{reference.bound != stage.bound,
                     std::abs(log_intensity(reference.intensity) - own)};
  });
  return nearest.bound == stage.bound ? nearest.name : "";
}

}  // namespace meparalel
