// How much sooner a run would end if some of the GPU's work took less time.
//
// The run is played again. An operation starts once the host has queued it and all operations that
// ended before it have ended; a call that waited for the GPU returns once its work is done; and the
// host's own work takes as long as it did. A trace does not say which streams wait for which, so
// every order that was seen is kept. That can understate a saving, and cannot credit work that ran
// beside the critical path.
#pragma once

#include "analysis/core/trace.hpp"

namespace meparalel {

class CriticalPath {
 public:
  /// Keeps a reference to the trace.
  explicit CriticalPath(const Trace& trace);

  /// `factors` has one for the time of each operation. That of a copy holds for its call too.
  double saving(const std::vector<double>& factors) const;

  /// The time that the host spent outside CUDA within a period.
  double host_seconds(const Period& window) const;

 private:
  struct HostCall {
    Period time;
    /// The first operation that it queued. None for a call that only waited.
    std::optional<std::size_t> operation;
  };
  /// In the order in which those at one time are played.
  enum class Happening { operation_ends, call_ends, call_begins, operation_begins };
  struct Event {
    double time = 0;
    Happening what = Happening::operation_ends;
    /// A place among the calls or the operations.
    std::size_t place = 0;
  };
  class Replay;

  void add_unseen_waits();

  const Trace& trace_;
  std::vector<HostCall> calls_;
  /// For each operation, a place in `calls_`.
  std::vector<std::size_t> call_of_;
  std::vector<Event> events_;
  std::vector<Period> in_cuda_;
};

}  // namespace meparalel
