// Amdahl's law: a job with the serial share s takes T (s + (1 - s) / p) on p threads.
#pragma once

#include "dem/speedup/study.hpp"

namespace grainpack::timing {

/// The law has two unknowns, and only a third count of threads can contradict it.
inline constexpr std::size_t least_amdahl_points = 3;

struct AmdahlFit {
  /// The counts of threads that it rests on.
  std::vector<int> threads;
  double one_thread_seconds = 0;
  /// As fitted, so it may lie outside 0 to 1.
  double share = 0;
  /// Half the width of the share's 95% confidence interval.
  double margin = 0;

  /// False if the times are too far from the law, or too noisy, to tell a share.
  bool holds() const;
  /// These two are cut to lie between 0 and 1.
  double serial_share() const;
  meparalel::Interval interval() const;
  double seconds_on(double count_of_threads) const;
};

/// To the solves on the CPU, without those that have more threads than cores. Empty if there are
/// too few counts of threads.
std::optional<AmdahlFit> fit_amdahl(const Study& study, Solver solver, Index count);

}  // namespace grainpack::timing
