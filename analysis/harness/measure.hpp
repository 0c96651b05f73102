// The one way in which probes and kernels are timed.
#pragma once

#include <functional>
#include <vector>

#include "analysis/core/stage_clock.hpp"

namespace meparalel {

/// The median of some samples, between their quartiles.
struct Spread {
  double low = 0;
  double median = 0;
  double high = 0;
};

Spread spread_of(std::vector<double> samples);

enum class Clock {
  host,    ///< For work that is done when its stage ends.
  device,  ///< CUDA events, for work that a stage only launches.
};

struct Protocol {
  Clock clock = Clock::host;
  /// Repeats go on for this long, checks included, but there are at least 3 and at most 25.
  double seconds = 0;
  /// For a cold cache: called off the clock, just before each run's first stage.
  std::function<void()> evict;
};

struct Subject {
  /// Marks its stages through the observer.
  std::function<void(lm::Observer*)> run;
  /// These two are optional, and are called off the clock, before and after each run.
  std::function<void()> reset;
  std::function<void()> check;
};

struct Timing {
  /// Seconds inside the stages.
  Spread stages_only;
  /// Seconds of the whole call, with what it allocates and copies.
  Spread whole_call;
  int repeats = 0;
  /// Each stage of one run, with its median time.
  std::vector<StageTotal> stages;
  /// What the stages of one run declared.
  lm::Work work;
};

/// Warms up with one run, then repeats. Throws whatever the subject throws.
Timing measure(const Subject& subject, const Protocol& protocol);

}  // namespace meparalel
