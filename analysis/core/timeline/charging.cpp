#include "analysis/core/profile.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include "analysis/core/timeline/periods.hpp"

namespace meparalel {
namespace {

/// A wait of the GPU up to this long is the cost of launching what follows, and not the host's.
constexpr double longest_launch_gap = 30e-6;

/// Charges the time from `begin` to `end`, as far as no earlier stretch has it.
void charge(Profile& profile, std::size_t stage, double begin, double end) {
  if (!profile.timeline.empty()) begin = std::max(begin, profile.timeline.back().end);
  if (end <= begin) return;
  profile.stages[stage].seconds += end - begin;
  profile.timeline.push_back({stage, begin, end});
}

/// The GPU runs behind the host, so a stage lasts until the work that it queued is done.
void charge_spans(Profile& profile) {
  const Trace& trace = profile.trace;
  std::size_t next = 0;
  for (const Span& span : trace.spans) {
    const std::size_t known_stages = profile.stages.size();
    const std::size_t place = place_by_name(profile.stages, trace.names[span.name]);
    StageProfile& stage = profile.stages[place];
    if (place == known_stages) stage.cpu_seconds = 0;
    stage.calls += span.resumed ? 0 : 1;
    stage.host_seconds += span.end - span.begin;
    stage.cpu_seconds += span.cpu_seconds;
    stage.host_peak_bytes = std::fmax(stage.host_peak_bytes, span.host_peak_bytes);
    if (span.communication)
      stage.communication = stage.communication.value_or(Communication{}) += *span.communication;
    if (span.work.bytes > 0 || span.work.flops > 0) {
      const lm::Work before = stage.declared.value_or(lm::Work{});
      stage.declared = {before.bytes + span.work.bytes, before.flops + span.work.flops};
    }

    double begin = span.begin;
    double end = span.end;
    for (; next < trace.operations.size() && trace.operations[next].queued <= span.end; ++next) {
      const Operation& operation = trace.operations[next];
      if (operation.queued < span.begin) {
        begin = std::max(begin, std::min(operation.end, span.end));
        continue;
      }
      stage.operations.push_back(next);
      end = std::max(end, operation.end);
    }
    charge(profile, place, begin, end);
  }
}

/// A stretch of time that belongs to one operation.
struct Turn {
  std::size_t operation = 0;
  Period time;
};

/// Of operations that overlap, a kernel goes before a copy, and then the one that ends last, since
/// the others are hidden behind it. A copy's time includes its call, from when earlier work was
/// done.
std::vector<Turn> turns_of(const Trace& trace) {
  const std::vector<double> ends = sorted_ends(trace);
  const std::vector<Operation>& operations = trace.operations;
  const auto time_of = [&](const Operation& o) {
    if (!o.is_transfer()) return Period{o.begin, o.end};
    return Period{std::max(std::min(o.queued, o.begin), last_until(ends, o.begin)),
                  std::max(o.end, o.returned)};
  };
  std::vector<std::pair<double, std::size_t>> edges;
  for (std::size_t k = 0; k < operations.size(); ++k) {
    const Period time = time_of(operations[k]);
    if (time.end > time.begin) edges.insert(edges.end(), {{time.begin, k}, {time.end, k}});
  }
  std::ranges::sort(edges);
  std::vector<Turn> turns;
  std::set<std::tuple<bool, double, std::size_t>> running;
  double before = 0;
  for (const auto& [time, k] : edges) {
    if (!running.empty() && time > before) {
      const std::size_t first = std::get<2>(*running.rbegin());
      if (turns.empty() || turns.back().operation != first) turns.push_back({first, {before}});
      turns.back().time.end = time;
    }
    before = time;
    const auto [entry, begins] =
        running.emplace(!operations[k].is_transfer(), time_of(operations[k]).end, k);
    if (!begins) running.erase(entry);
  }
  return turns;
}

/// Where a program marks no stages, each kernel is one, and so are the copies.
void charge_operations(Profile& profile) {
  const Trace& trace = profile.trace;
  const auto charge_host = [&](std::string_view name, double begin, double end) {
    const std::size_t place = place_by_name(profile.stages, name);
    profile.stages[place].calls += 1;
    profile.stages[place].host_seconds += std::max(end - begin, 0.0);
    charge(profile, place, begin, end);
  };
  const auto stage_of = [&](const Operation& operation) {
    return place_by_name(profile.stages,
                         operation.is_transfer() ? stage::transfers : trace.names[operation.name]);
  };
  if (trace.operations.empty()) return charge_host(stage::whole, 0, trace.seconds);

  double done = trace.operations.front().queued;
  charge_host(stage::before_gpu, 0, done);
  for (const Turn& turn : turns_of(trace)) {
    // A first launch loads its code before it returns, which no change to the kernel would spare.
    if (turn.time.begin > done + longest_launch_gap)
      charge_host(stage::between, std::exchange(done, turn.time.begin), turn.time.begin);
    charge(profile, stage_of(trace.operations[turn.operation]), done, turn.time.end);
    done = std::max(done, turn.time.end);
  }
  for (std::size_t k = 0; k < trace.operations.size(); ++k) {
    const Operation& operation = trace.operations[k];
    StageProfile& stage = profile.stages[stage_of(operation)];
    stage.calls += 1;
    stage.operations.push_back(k);
    // The nodes of a graph share one call.
    if (k == 0 || operation.queued != trace.operations[k - 1].queued)
      stage.host_seconds += operation.returned - operation.queued;
  }
  charge_host(stage::after_gpu, done, trace.seconds);
}

}  // namespace

void charge_stages(Profile& profile) {
  if (profile.trace.spans.empty()) {
    charge_operations(profile);
  } else {
    charge_spans(profile);
  }
  profile.outside_seconds = profile.trace.seconds;
  for (const StageProfile& stage : profile.stages) profile.outside_seconds -= stage.seconds;
  profile.outside_seconds = std::max(profile.outside_seconds, 0.0);
}

}  // namespace meparalel
