#include "analysis/cupti/launch_counter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "analysis/core/trace.hpp"

namespace meparalel {
namespace {

/// Shorter calls are many, and explain nothing.
constexpr double shortest_call = 20e-6;

bool is_paused(const std::vector<Period>& pauses, double time) {
  const auto pause = std::ranges::upper_bound(pauses, time, {}, &Period::end);
  return pause != pauses.end() && pause->begin <= time;
}

/// Without the version that CUPTI appends, as in cudaMalloc_v3020.
std::string_view call_name(std::string_view name) { return name.substr(0, name.rfind("_v")); }

class Namer {
 public:
  explicit Namer(Trace& trace) : trace_(trace) {}

  std::size_t operator()(const Activity::Work& work) {
    constexpr std::array names{"", "copy to the GPU", "copy to the host", "copy in the GPU",
                               "fill"};
    if (work.symbol == nullptr)
      return trace_.place_of(names[static_cast<int>(work.operation.action)]);
    const auto [entry, is_new] = places_.try_emplace(work.symbol);
    if (is_new) entry->second = trace_.place_of(kernel_name(work.symbol));
    return entry->second;
  }

 private:
  Trace& trace_;
  std::unordered_map<std::string_view, std::size_t> places_;
};

}  // namespace

std::vector<Period> merge_records(const Activity& activity,
                                  const std::vector<CountedLaunch>& counted, Trace& trace) {
  std::vector<Period> pauses;
  std::unordered_map<std::uint32_t, const CountedLaunch*> unplaced;
  for (const CountedLaunch& launch : counted) {
    const double running = launch.counters ? (*launch.counters)[Count::seconds] : 0;
    pauses.push_back(
        {launch.pause.begin, std::fmax(launch.pause.begin, launch.pause.end - running)});
    if (launch.counters) unplaced[launch.call] = &launch;
  }

  std::size_t lost = activity.lost;
  Namer name_of(trace);
  std::unordered_set<std::uint32_t> queueing;
  for (const Activity::Work& work : activity.work) {
    Operation operation = work.operation;
    const auto found = unplaced.find(work.call);
    if (found != unplaced.end() && operation.action == Action::kernel) {
      const CountedLaunch& launch = *found->second;
      operation.begin = pauses[&launch - counted.data()].end;
      operation.end = launch.pause.end;
      operation.sample = trace.samples.size();
      trace.samples.push_back(*launch.counters);
      unplaced.erase(found);
    } else if (!known(operation.begin) || is_paused(pauses, operation.begin)) {
      lost += known(operation.begin) ? 0 : 1;
      continue;
    }
    const auto call = activity.calls.find(work.call);
    const Period asked =
        call != activity.calls.end() ? call->second.time : Period{operation.begin, operation.begin};
    operation.queued = asked.begin;
    operation.returned = asked.end;
    operation.name = name_of(work);
    trace.operations.push_back(operation);
    queueing.insert(work.call);
  }
  std::ranges::stable_sort(trace.operations, {}, &Operation::queued);
  if (lost > 0) trace.remarks.push_back(fmt::format("CUPTI lost {} of its records.", lost));

  for (const auto& [number, call] : activity.calls) {
    const double seconds = call.time.end - call.time.begin;
    if (seconds < shortest_call || queueing.contains(number) ||
        is_paused(pauses, call.time.begin)) {
      continue;
    }
    trace.calls.push_back({trace.place_of(call_name(call.name)), call.time.begin, call.time.end});
  }
  std::ranges::sort(trace.calls, {}, &Call::begin);

  for (const Allocation& allocation : activity.allocations) {
    if (!is_paused(pauses, allocation.time)) trace.allocations.push_back(allocation);
  }
  std::ranges::stable_sort(trace.allocations, {}, &Allocation::time);
  return pauses;
}

}  // namespace meparalel
