// Chooses which launches of one kernel to count.
//
// Counting is slow, so few launches are counted, and each stands for those that take about as long.
// Any fixed series of launch numbers can fall in step with a loop and miss one of its calls for
// ever. So the sampler looks back whenever the number of launches has doubled. If launches that
// nothing stands for carry much of the time, it works out when the next of them is due.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/core/counters.hpp"

namespace meparalel {

/// Whether two launches of a kernel take about as long, so that one can stand for the other.
bool last_alike(double seconds, double other_seconds);

class LaunchSampler {
 public:
  /// Whether `take` will look at the times of the earlier launches.
  bool is_looking_back() const { return launches_.size() == next_look_; }
  /// For a launch's number, from 0.
  void set_seconds(std::size_t launch, double seconds) { launches_[launch].seconds = seconds; }
  std::size_t launches() const { return launches_.size(); }

  /// Notes the next launch, and returns whether to count it. `all_seconds` is the time of all
  /// kernels so far.
  bool take(double threads, double all_seconds);

 private:
  struct Launch {
    double seconds = absent;
    bool counted = false;
  };

  /// The time of a typical launch among those that nothing stands for, if they matter.
  std::optional<double> missed_seconds(double all_seconds) const;
  std::size_t next_launch_of(double seconds) const;

  std::vector<Launch> launches_;
  /// The first two are always counted, since the first is often a warm-up.
  std::size_t next_look_ = 2;
  std::size_t due_ = 1;
  std::size_t counted_ = 0;
  double most_counted_threads_ = 0;
};

}  // namespace meparalel
