#include "analysis/cupti/merge.hpp"

#include <algorithm>
#include <unordered_set>

#include "analysis/core/trace.hpp"

namespace meparalel {
namespace {

/// Shorter calls are many, and explain nothing unless they wait for the GPU.
constexpr double shortest_call = 20e-6;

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

using Unplaced = std::unordered_multimap<std::uint32_t, const CountedLaunch*>;

void attach_sample(const Activity::Work& work, Unplaced& unplaced, Operation& operation,
                   Trace& trace) {
  const auto [first, last] = unplaced.equal_range(work.call);
  const auto found = std::find_if(first, last, [&](const auto& entry) {
    return work.symbol != nullptr && entry.second->symbol == work.symbol &&
           entry.second->blocks == operation.blocks;
  });
  if (found == last) return;
  const Measurement& measurement = found->second->measurement;
  operation.sample = trace.samples.size();
  trace.samples.push_back(measurement.counters);
  if (!measurement.lines.empty()) trace.lines[*operation.sample] = measurement.lines;
  unplaced.erase(found);
}

}  // namespace

std::size_t merge_records(const Activity& activity, const Counts& counts, const Copies& copies,
                          Trace& trace) {
  const auto is_outside = [&](double time) {
    return time >= trace.seconds || is_paused(counts.pauses, time);
  };
  Unplaced unplaced;
  for (const CountedLaunch& launch : counts.launches) unplaced.emplace(launch.call, &launch);

  // Work with an earlier number was queued before the window opened.
  std::uint32_t first_call = 0;
  if (ActivityLog::opening() > 0 && !activity.calls.empty())
    first_call = std::ranges::min_element(activity.calls, {}, [](const auto& call) {
                   return call.first;
                 })->first;

  std::size_t untimed = 0;
  Namer name_of(trace);
  std::unordered_set<std::uint32_t> queueing;
  for (const Activity::Work& work : activity.work) {
    Operation operation = work.operation;
    const auto call = activity.calls.find(work.call);
    const double unseen = work.call < first_call ? ActivityLog::opening() : operation.begin;
    const Period asked = call != activity.calls.end() ? call->second.time : Period{unseen, unseen};
    if (!known(operation.begin)) untimed += is_rehearsal(work, activity, counts) ? 0 : 1;
    if (!known(operation.begin) || is_outside(operation.begin)) continue;
    operation.queued = asked.begin;
    operation.returned = std::min(asked.end, trace.seconds);
    operation.end = std::min(operation.end, trace.seconds);
    operation.name = name_of(work);
    attach_sample(work, unplaced, operation, trace);
    if (const auto copy = copies.find(work.call); copy != copies.end() && operation.is_transfer()) {
      const bool uploads = operation.action == Action::upload;
      operation.host_address = uploads ? copy->second.from : copy->second.to;
      operation.content = uploads ? copy->second.content : 0;
    }
    trace.operations.push_back(operation);
    queueing.insert(work.call);
  }
  std::ranges::sort(trace.operations, {},
                    [](const Operation& o) { return std::pair{o.queued, o.begin}; });

  for (const auto& [number, call] : activity.calls) {
    const bool matters = call.time.end - call.time.begin >= shortest_call || is_wait(call.name);
    if (!matters || queueing.contains(number) || is_outside(call.time.begin)) continue;
    trace.calls.push_back({trace.place_of(call_name(call.name)), call.time.begin,
                           std::min(call.time.end, trace.seconds)});
  }
  std::ranges::sort(trace.calls, {}, &Call::begin);

  for (const Allocation& allocation : activity.allocations) {
    if (!is_outside(allocation.time)) trace.allocations.push_back(allocation);
  }
  std::ranges::stable_sort(trace.allocations, {}, &Allocation::time);
  return untimed;
}

bool is_rehearsal(const Activity::Work& work, const Activity& activity, const Counts& counts) {
  if (known(work.operation.begin)) return is_paused(counts.pauses, work.operation.begin);
  // The range profiler's launches have no times, and the number of the call that they are made in.
  const auto call = activity.calls.find(work.call);
  return std::ranges::count(counts.launches, work.call, &CountedLaunch::call) > 0 ||
         (call != activity.calls.end() && is_paused(counts.pauses, call->second.time.begin));
}

}  // namespace meparalel
