#include "analysis/core/timeline/periods.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace meparalel {
namespace {

/// A briefer wait for a first launch is not worth showing apart.
constexpr double least_start_up = 1e-3;

Period occupied_time(const Operation& operation) {
  if (!operation.pageable || operation.bytes < least_slow_copy_bytes)
    return {operation.begin, operation.end};
  return {std::min(operation.queued, operation.begin), std::max(operation.end, operation.returned)};
}

}  // namespace

std::vector<Period> union_of(std::vector<Period> periods) {
  std::ranges::sort(periods, {}, &Period::begin);
  std::vector<Period> joined;
  for (const Period& time : periods) {
    if (joined.empty() || time.begin > joined.back().end) joined.push_back(time);
    joined.back().end = std::max(joined.back().end, time.end);
  }
  return joined;
}

double time_within(const std::vector<Period>& periods, const Period& window) {
  double seconds = 0;
  for (auto time = std::ranges::upper_bound(periods, window.begin, {}, &Period::end);
       time != periods.end() && time->begin < window.end; ++time) {
    seconds += std::min(time->end, window.end) - std::max(time->begin, window.begin);
  }
  return seconds;
}

std::vector<Period> times_of(const Trace& trace, const std::vector<std::size_t>& operations) {
  std::vector<Period> times;
  times.reserve(operations.size());
  for (const std::size_t k : operations)
    times.push_back({trace.operations[k].begin, trace.operations[k].end});
  return union_of(std::move(times));
}

double total_of(const std::vector<Period>& periods) { return time_within(periods, {0, INFINITY}); }

std::vector<Period> busy_times(const Trace& trace) {
  std::vector<Period> each;
  each.reserve(trace.operations.size());
  for (const Operation& operation : trace.operations)
    each.push_back({operation.begin, operation.end});
  return union_of(std::move(each));
}

std::vector<double> sorted_ends(const Trace& trace) {
  std::vector<double> ends;
  ends.reserve(trace.operations.size());
  for (const Operation& operation : trace.operations) ends.push_back(operation.end);
  std::ranges::sort(ends);
  return ends;
}

double last_until(const std::vector<double>& times, double time) {
  const auto later = std::ranges::upper_bound(times, time);
  return later != times.begin() ? *std::prev(later) : 0;
}

std::vector<Gap> gaps_in(const Trace& trace) {
  std::vector<std::size_t> order(trace.operations.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t k) { return occupied_time(trace.operations[k]).begin; });
  std::vector<Gap> gaps;
  std::vector<bool> launched(trace.names.size());
  bool any_launched = false;
  std::optional<std::size_t> last;
  double done = 0;
  for (const std::size_t k : order) {
    const Operation& operation = trace.operations[k];
    const Period time = occupied_time(operation);
    const bool is_kernel = operation.action == Action::kernel;
    if (last && time.begin > done)
      gaps.push_back(
          {{done, time.begin}, *last, k, is_kernel ? !launched[operation.name] : !any_launched});
    if (is_kernel) launched[operation.name] = any_launched = true;
    if (last && time.end <= done) continue;
    last = k;
    done = time.end;
  }
  return gaps;
}

std::vector<Period> start_up_times(const Trace& trace) {
  if (trace.is_staged() || trace.operations.empty()) return {};
  // A program that never launches a kernel has nothing to start.
  const bool launches =
      std::ranges::count(trace.operations, Action::kernel, &Operation::action) > 0;
  std::vector<Period> times{{0, trace.operations.front().queued}};
  for (const Gap& gap : gaps_in(trace)) {
    if (launches && gap.is_start_up && gap.seconds() >= least_start_up) times.push_back(gap.time);
  }
  return union_of(std::move(times));
}

double working_seconds(const Trace& trace) {
  if (trace.operations.empty()) return 0;
  const Period working{trace.operations.front().queued,
                       std::ranges::max(trace.operations, {}, &Operation::end).end};
  return working.end - working.begin - time_within(start_up_times(trace), working);
}

std::vector<double> threads_beside(const Trace& trace) {
  struct Edge {
    double time;
    bool begins;
    std::size_t place;
  };
  std::vector<Edge> edges;
  for (std::size_t k = 0; k < trace.operations.size(); ++k) {
    const Operation& launch = trace.operations[k];
    if (launch.action == Action::kernel && launch.seconds() > 0)
      edges.insert(edges.end(), {{launch.begin, true, k}, {launch.end, false, k}});
  }
  std::ranges::sort(edges, {}, &Edge::time);
  // The running threads, summed over time.
  std::vector<double> beside(trace.operations.size());
  long double sum = 0;
  double running = 0;
  double time = 0;
  std::vector<long double> at_begin(beside.size());
  for (const Edge& edge : edges) {
    const Operation& launch = trace.operations[edge.place];
    sum += running * (edge.time - std::exchange(time, edge.time));
    running += edge.begins ? launch.threads() : -launch.threads();
    if (edge.begins)
      at_begin[edge.place] = sum;
    else
      beside[edge.place] = std::max(
          static_cast<double>(sum - at_begin[edge.place]) / launch.seconds() - launch.threads(),
          0.0);
  }
  return beside;
}

}  // namespace meparalel
