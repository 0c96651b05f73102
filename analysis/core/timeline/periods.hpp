// When the GPU and the host were at work.
#pragma once

#include "analysis/core/trace.hpp"

namespace meparalel {

/// In order and apart.
std::vector<Period> union_of(std::vector<Period> periods);

/// The time that periods which are in order and apart have within another.
double time_within(const std::vector<Period>& periods, const Period& window);

/// Of periods that are in order and apart.
double total_of(const std::vector<Period>& periods);

/// The times at which any of these places in `Trace::operations` runs.
std::vector<Period> times_of(const Trace& trace, const std::vector<std::size_t>& operations);

/// The times at which any stream has work.
std::vector<Period> busy_times(const Trace& trace);

/// Of all operations.
std::vector<double> sorted_ends(const Trace& trace);
/// The latest of some sorted times that is not after `time`, or 0.
double last_until(const std::vector<double>& times, double time);

/// A time in which no stream has work, between two places in `Trace::operations`.
struct Gap {
  Period time;
  std::size_t after = 0;
  std::size_t before = 0;
  /// It comes before the first launch of a kernel, while code is loaded and libraries start.
  bool is_start_up = false;

  double seconds() const { return time.end - time.begin; }
};

/// In the order of time. The host's part in a large copy from pageable memory is no gap.
std::vector<Gap> gaps_in(const Trace& trace);

/// The time before the GPU's first work, and the long gaps of the start-up. None for a program that
/// marks its stages through the library, as those say what it does.
std::vector<Period> start_up_times(const Trace& trace);

/// The GPU's part of the run: from the first operation to the end of the last, without the
/// start-up.
double working_seconds(const Trace& trace);

/// For each operation: the threads of the other kernels that ran beside it, as a mean over its
/// time.
std::vector<double> threads_beside(const Trace& trace);

}  // namespace meparalel
