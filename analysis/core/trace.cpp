#include "analysis/core/trace.hpp"

#include <algorithm>
#include <chrono>

namespace meparalel {

std::size_t Trace::place_of(std::string_view text) {
  const std::size_t place = std::ranges::find(names, text) - names.begin();
  if (place == names.size()) names.emplace_back(text);
  return place;
}

Provenance provenance_of(const Trace& trace) {
  if (trace.provenance) return *trace.provenance;
  std::string hardware = trace.host_roof ? trace.host_roof->device : "";
  if (trace.gpu) hardware.append(hardware.empty() ? "" : "; ").append(trace.gpu->name);
  return {.hardware = hardware};
}

bool is_paused(const std::vector<Period>& pauses, double time) {
  const auto pause = std::ranges::upper_bound(pauses, time, {}, &Period::end);
  return pause != pauses.end() && pause->begin <= time;
}

void cut_pauses(Trace& trace, double origin, const std::vector<Period>& pauses) {
  std::vector<double> lost_before{0};
  for (const Period& pause : pauses)
    lost_before.push_back(lost_before.back() + pause.end - pause.begin);
  const auto shift = [&](double& time) {
    const std::size_t over =
        std::ranges::upper_bound(pauses, time, {}, &Period::end) - pauses.begin();
    if (over < pauses.size()) time = std::min(time, pauses[over].begin);
    time = std::max(time - lost_before[over] - origin, 0.0);
  };

  shift(trace.seconds);
  for (Span& span : trace.spans) {
    const double whole = span.end - span.begin;
    shift(span.begin);
    shift(span.end);
    // The profiler's own work is among the threads' time.
    if (span.end - span.begin < whole - 1e-6) span.cpu_seconds = absent;
  }
  for (Operation& operation : trace.operations) {
    for (double* time :
         {&operation.queued, &operation.returned, &operation.begin, &operation.end}) {
      shift(*time);
    }
  }
  for (Call& call : trace.calls) {
    shift(call.begin);
    shift(call.end);
  }
  for (Allocation& allocation : trace.allocations) shift(allocation.time);
  for (Mark& mark : trace.marks) shift(mark.time);
}

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace meparalel
