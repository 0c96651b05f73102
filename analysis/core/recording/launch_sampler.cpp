#include "analysis/core/recording/launch_sampler.hpp"

#include <algorithm>
#include <bit>

namespace meparalel {
namespace {

/// The same work takes up to this many times longer when the caches are cold.
constexpr double alike_ratio = 1.5;
/// Starting and ending a kernel vary by this much.
constexpr double launch_jitter = 5e-6;
/// Launches are worth another count if they have these shares of their kernel and of all kernels.
constexpr double missed_kernel_share = 0.15;
constexpr double missed_run_share = 0.01;
/// A count takes half a second, and times that wander would call for more without end.
constexpr std::size_t most_counted = 10;
/// A grid that is this many times larger than any before is counted at once.
constexpr double larger_grid = 16;

}  // namespace

bool last_alike(double seconds, double other_seconds) {
  const auto [less, more] = std::minmax(seconds, other_seconds);
  return known(seconds + other_seconds) && more <= alike_ratio * less + launch_jitter;
}

std::optional<double> LaunchSampler::missed_seconds(double all_seconds) const {
  std::vector<double> counted;
  for (const Launch& launch : launches_) {
    if (launch.counted) counted.push_back(launch.seconds);
  }
  std::vector<double> missed;
  double missed_sum = 0;
  double sum = 0;
  for (const Launch& launch : launches_) {
    if (!known(launch.seconds)) continue;
    sum += launch.seconds;
    if (std::ranges::any_of(counted,
                            [&](double other) { return last_alike(launch.seconds, other); }))
      continue;
    missed.push_back(launch.seconds);
    missed_sum += launch.seconds;
  }
  if (missed_sum <= std::max(missed_kernel_share * sum, missed_run_share * all_seconds))
    return std::nullopt;
  std::ranges::sort(missed);
  double passed = 0;
  return *std::ranges::find_if(
      missed, [&](double seconds) { return (passed += seconds) >= missed_sum / 2; });
}

std::size_t LaunchSampler::next_launch_of(double seconds) const {
  const std::size_t next = launches_.size();
  const auto is_alike = [&](std::size_t k) { return last_alike(launches_[k].seconds, seconds); };
  std::size_t last = next - 1;
  while (!is_alike(last)) --last;
  // The shortest period with which such launches have come, and would not have come since.
  for (std::size_t period = next - last; period <= last; ++period) {
    if (is_alike(last - period) && (2 * period > last || is_alike(last - 2 * period)))
      return last + period;
  }
  return next;
}

bool LaunchSampler::take(double threads, double all_seconds) {
  const std::size_t number = launches_.size();
  const bool has_room = counted_ < std::min<std::size_t>(most_counted, 1 + std::bit_width(number));
  if (is_looking_back()) {
    const std::optional<double> missed = has_room ? missed_seconds(all_seconds) : std::nullopt;
    if (missed) due_ = next_launch_of(*missed);
    next_look_ = missed ? due_ + 1 : 2 * number;
  }
  const bool counts = number == due_ || threads >= larger_grid * most_counted_threads_;
  launches_.push_back({.counted = counts});
  if (counts) {
    counted_ += 1;
    most_counted_threads_ = std::max(most_counted_threads_, threads);
  }
  return counts;
}

}  // namespace meparalel
