#include "analysis/core/profile.hpp"

#include <algorithm>
#include <utility>

namespace meparalel {
namespace {

/// A wait of the GPU up to this long is the cost of launching what follows, and not the host's.
constexpr double longest_launch_gap = 30e-6;

template <class Entry>
std::size_t place_by_name(std::vector<Entry>& entries, std::string_view name) {
  const std::size_t place = std::ranges::find(entries, name, &Entry::name) - entries.begin();
  if (place == entries.size()) entries.push_back({.name = std::string(name)});
  return place;
}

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

/// Where a program marks no stages, each kernel is one, and so are the copies.
void charge_operations(Profile& profile) {
  const Trace& trace = profile.trace;
  const auto charge_host = [&](std::string_view name, double begin, double end) {
    const std::size_t place = place_by_name(profile.stages, name);
    profile.stages[place].calls += 1;
    profile.stages[place].host_seconds += std::max(end - begin, 0.0);
    charge(profile, place, begin, end);
  };
  if (trace.operations.empty()) return charge_host(stage::whole, 0, trace.seconds);

  double done = trace.operations.front().queued;
  charge_host(stage::before_gpu, 0, done);
  for (std::size_t k = 0; k < trace.operations.size(); ++k) {
    const Operation& operation = trace.operations[k];
    // A first launch loads its code before it returns, which no change to the kernel would spare.
    const double start = operation.is_transfer() ? operation.queued : operation.begin;
    if (start > done + longest_launch_gap)
      charge_host(stage::between, std::exchange(done, start), start);
    const std::size_t place = place_by_name(
        profile.stages, operation.is_transfer() ? stage::transfers : trace.names[operation.name]);
    StageProfile& stage = profile.stages[place];
    stage.calls += 1;
    stage.host_seconds += operation.returned - operation.queued;
    stage.operations.push_back(k);
    const double end = std::max(operation.end, operation.is_transfer() ? operation.returned : 0);
    charge(profile, place, done, end);
    done = std::max(done, end);
  }
  charge_host(stage::after_gpu, done, trace.seconds);
}

double threads_of(const Operation& launch) { return launch.blocks * launch.block_threads; }

/// Each launch counts as the counted one that is nearest in size and time, scaled by their threads.
void add_counters(KernelProfile& kernel, const std::vector<const Operation*>& launches,
                  const Trace& trace) {
  std::vector<const Operation*> counted;
  for (const Operation* launch : launches) {
    if (launch->sample) counted.push_back(launch);
  }
  kernel.counted = std::ssize(counted);
  if (counted.empty()) return;
  Counters& sum = kernel.counters.emplace();
  for (const Operation* launch : launches) {
    const Operation* nearest = std::ranges::min(counted, {}, [&](const Operation* other) {
      return std::abs(std::log(threads_of(*launch) / threads_of(*other))) +
             std::abs(std::log(launch->seconds() / other->seconds()));
    });
    if (launch->sample) nearest = launch;
    sum.add(trace.samples[*nearest->sample], threads_of(*launch) / threads_of(*nearest));
  }
}

void sum_operations(StageProfile& stage, const Trace& trace) {
  GpuUse& use = stage.gpu.emplace();
  std::vector<std::vector<const Operation*>> launches;
  for (const std::size_t k : stage.operations) {
    const Operation& operation = trace.operations[k];
    if (operation.is_transfer()) {
      use.copies += 1;
      use.copy_bytes += operation.bytes;
      use.copy_seconds += operation.seconds();
      continue;
    }
    use.kernel_seconds += operation.seconds();
    if (operation.action != Action::kernel) continue;
    use.launches += 1;

    const std::size_t place = place_by_name(stage.kernels, trace.names[operation.name]);
    KernelProfile& kernel = stage.kernels[place];
    launches.resize(stage.kernels.size());
    launches[place].push_back(&operation);
    if (kernel.launches++ == 0 ||
        operation.seconds() > trace.operations[kernel.longest].seconds()) {
      kernel.longest = k;
    }
    kernel.seconds += operation.seconds();
  }
  for (std::size_t k = 0; k < launches.size(); ++k)
    add_counters(stage.kernels[k], launches[k], trace);

  std::ranges::stable_sort(stage.kernels, std::greater(), &KernelProfile::seconds);
  const auto has_counters = [](const KernelProfile& kernel) { return kernel.counted > 0; };
  if (stage.kernels.empty() || !std::ranges::all_of(stage.kernels, has_counters)) return;
  stage.counters.emplace();
  for (const KernelProfile& kernel : stage.kernels) stage.counters->add(*kernel.counters);
}

/// The times at which any stream has work, in order and apart.
std::vector<Period> busy_times(const Trace& trace) {
  std::vector<Period> each;
  for (const Operation& operation : trace.operations)
    each.push_back({operation.begin, operation.end});
  std::ranges::sort(each, {}, &Period::begin);
  std::vector<Period> busy;
  for (const Period& time : each) {
    if (busy.empty() || time.begin > busy.back().end) busy.push_back(time);
    busy.back().end = std::max(busy.back().end, time.end);
  }
  return busy;
}

void add_idle_time(Profile& profile) {
  const std::vector<Period> busy = busy_times(profile.trace);
  for (const Stretch& stretch : profile.timeline) {
    double idle = stretch.end - stretch.begin;
    for (auto time = std::ranges::upper_bound(busy, stretch.begin, {}, &Period::end);
         time != busy.end() && time->begin < stretch.end; ++time) {
      idle -= std::min(time->end, stretch.end) - std::max(time->begin, stretch.begin);
    }
    profile.stages[stretch.stage].gpu->idle_seconds += std::max(idle, 0.0);
  }
}

void add_peak_memory(Profile& profile) {
  const Trace& trace = profile.trace;
  if (trace.allocations.empty()) return;
  auto next = trace.allocations.begin();
  double held = 0;
  const auto pass = [&](StageProfile& stage, double begin, double end) {
    for (; next != trace.allocations.end() && next->time < begin; ++next) held += next->bytes;
    double& peak = stage.gpu->peak_bytes;
    peak = std::fmax(peak, std::max(held, 0.0));
    for (; next != trace.allocations.end() && next->time <= end; ++next) {
      peak = std::max(peak, held += next->bytes);
    }
  };
  // Memory is taken in the host's time.
  for (const Span& span : trace.spans) {
    pass(profile.stages[place_by_name(profile.stages, trace.names[span.name])], span.begin,
         span.end);
  }
  if (!trace.spans.empty()) return;
  for (const Stretch& stretch : profile.timeline) {
    pass(profile.stages[stretch.stage], stretch.begin, stretch.end);
  }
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

  if (profile.trace.method == Method::timers) return;
  for (StageProfile& stage : profile.stages) sum_operations(stage, profile.trace);
  add_idle_time(profile);
  add_peak_memory(profile);
}

}  // namespace meparalel
