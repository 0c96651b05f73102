#include "analysis/core/map/resemblance.hpp"

#include <algorithm>

namespace meparalel {
namespace {

constexpr Reference measured_references[] = {
#include "analysis/core/map/reference_signatures.inc"
};

/// Only kindred reference kernels are nearer to each other than this: pi and mandelbrot at 0.07,
/// matmul and md at 0.14, scan and sort at 0.17. Unrelated ones begin at about 0.2.
constexpr double farthest_likeness = 0.2;
/// Unrelated reference kernels of one bound differ in intensity by factors from 1.66, which is that
/// of spmv and heat. A stage must be nearer to one than they are to each other.
constexpr double greatest_intensity_factor = 1.5;

/// Work with no operations, or with next to no bytes, lies at an end of the scale.
double log_intensity(double intensity) { return std::log(std::clamp(intensity, 1e-6, 1e5)); }

}  // namespace

std::span<const Reference> references() { return measured_references; }

std::string_view most_resembled(const StageProfile& stage, double bandwidth) {
  if (stage.counters) {
    const Signature own = signature_of(*stage.counters, bandwidth);
    const auto distance = [&](const Reference& reference) {
      return distance_between(own, reference.signature);
    };
    const Reference nearest = std::ranges::min(references(), {}, distance);
    return distance(nearest) < farthest_likeness ? nearest.name : "";
  }
  if (!stage.declared) return {};
  const double own = log_intensity(stage.declared->flops / stage.declared->bytes);
  const auto gap = [&](const Reference& reference) {
    return reference.bound == stage.bound ? std::abs(log_intensity(reference.intensity) - own)
                                          : HUGE_VAL;
  };
  const Reference nearest = std::ranges::min(references(), {}, gap);
  return gap(nearest) < std::log(greatest_intensity_factor) ? nearest.name : "";
}

}  // namespace meparalel
