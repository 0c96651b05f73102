#include "analysis/core/compare/difference.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace meparalel {
namespace {

constexpr double gpu_noise = 0.05;
constexpr double host_noise = 0.1;
/// The system can hold a host call up for a while. That evens out over many calls.
constexpr double stall_noise = 0.4;
constexpr double longest_stall = 0.1;
constexpr double least_noise = 1e-4;

double noise_in(double gpu_seconds, double host_seconds, double calls) {
  const double stalls = stall_noise * host_seconds / std::sqrt(std::max(calls, 1.0));
  return std::max(least_noise, gpu_noise * gpu_seconds + host_noise * host_seconds +
                                   std::min(stalls, longest_stall));
}

/// Kernels in several streams can add up to more than their stage.
double time_in_kernels(const StageProfile& stage) {
  return stage.gpu ? std::min(stage.gpu->kernel_seconds, stage.seconds) : 0;
}

}  // namespace

double noise_of(const StageProfile& stage) {
  const double on_gpu = time_in_kernels(stage);
  return noise_in(on_gpu, stage.seconds - on_gpu, stage.calls);
}

double noise_of(const Profile& profile) {
  double on_gpu = 0;
  for (const StageProfile& stage : profile.stages) on_gpu += time_in_kernels(stage);
  return noise_in(on_gpu, profile.trace.seconds - on_gpu, 1);
}

std::string noise_rule() {
  return fmt::format(
      "A stage's noise is {:.0f}% of its kernels' time and {:.0f}% of the rest, plus {:.0f}% of "
      "that rest over the square root of its calls (at most {} s). "
      "It is at least {} ms, the whole run counts as one call, and the greater of A's and B's is "
      "used. "
      "This is a fixed rule for a quiet machine: one run of each shows no spread.",
      100 * gpu_noise, 100 * host_noise, 100 * stall_noise, longest_stall, 1e3 * least_noise);
}

}  // namespace meparalel
