#include "analysis/core/compare/noise.hpp"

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

}  // namespace

double noise_of(const StageProfile& stage) {
  const double on_gpu = stage.gpu ? std::min(stage.gpu->kernel_seconds, stage.seconds) : 0;
  return noise_in(on_gpu, stage.seconds - on_gpu, stage.calls);
}

double noise_of(const Profile& profile) {
  double noise = noise_in(0, profile.outside_seconds, 1);
  for (const StageProfile& stage : profile.stages) noise += noise_of(stage);
  return noise;
}

std::string noise_rule() {
  return fmt::format(
      "A stage's noise is {:.0f}% of its kernels' time and {:.0f}% of the rest, plus {:.0f}% of "
      "that "
      "rest over the square root of its calls (at most {} s); it is at least {} ms. A run's is the "
      "sum. The noisier of A and B counts. This is a fixed rule: one run of each shows no spread.",
      100 * gpu_noise, 100 * host_noise, 100 * stall_noise, longest_stall, 1e3 * least_noise);
}

}  // namespace meparalel
