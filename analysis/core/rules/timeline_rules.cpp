#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/core/quantities.hpp"
#include "analysis/core/rules/rules.hpp"

namespace meparalel {
namespace {

/// Returns the idle time that the finding accounts for.
double find_tiny_launches(const Trace& trace, const StageProfile& stage, Findings& findings) {
  std::int64_t launches = 0;
  double running = 0;
  double needed = 0;
  for (const KernelProfile& kernel : stage.kernels) {
    if (kernel.seconds >= tiny_kernel_seconds * kernel.launches) continue;
    launches += kernel.launches;
    running += kernel.seconds;
    // In one large launch, the work would take what its busiest unit needs.
    if (kernel.counters && trace.gpu_roof) {
      const double busiest = kernel.counters->utilisation(trace.gpu_roof->bandwidth).busiest();
      const double streaming = kernel.counters->wanted_bytes() / trace.gpu_roof->bandwidth;
      needed += std::fmin(std::fmax(busiest * (*kernel.counters)[Count::seconds], streaming),
                          kernel.seconds);
    } else {
      needed += kernel.seconds / 2;
    }
  }
  if (launches < 100) return 0;
  const double gaps = std::min(stage.gpu->idle_seconds, launches * tiny_kernel_seconds);
  findings.push_back(
      {.rule = "tiny_launches",
       .stage = stage.name,
       .evidence = fmt::format("{} launches run for {} each, and the GPU waits {} between them",
                               launches, with_unit(running / launches, "s"), with_unit(gaps, "s")),
       .advice = "Do more in each launch: move the loop into the kernel, merge kernels, or replay "
                 "them as a CUDA graph.",
       .saved_seconds = gaps + running - needed});
  return gaps;
}

/// The host's call can outlast the copy, and the GPU can start it late.
double cost_of(const Operation& copy) {
  return copy.pageable ? std::max(copy.seconds(), copy.returned - std::max(copy.queued, copy.begin))
                       : copy.seconds();
}

/// A trace does not hold the data. Copies of one size, that fill the memory in use several times
/// over, are taken to be of the same array.
bool find_needless_copies(const Trace& trace, const StageProfile& stage, Findings& findings) {
  std::set<std::pair<Action, double>> seen;
  std::int64_t repeats = 0;
  double bytes = 0;
  double seconds = 0;
  for (const std::size_t k : stage.operations) {
    const Operation& copy = trace.operations[k];
    // A few numbers that steer the host are no copy of the data.
    if (!copy.is_transfer() || copy.bytes < 4096 || seen.emplace(copy.action, copy.bytes).second)
      continue;
    repeats += 1;
    bytes += copy.bytes;
    seconds += cost_of(copy);
  }
  if (repeats < 4 || !(bytes >= 3 * stage.gpu->peak_bytes)) return false;
  findings.push_back(
      {.rule = "needless_copies",
       .stage = stage.name,
       .evidence =
           fmt::format("{} copies repeat the size and direction of an earlier one; they move {}, "
                       "and the GPU holds {}",
                       repeats, with_unit(bytes, "B"), with_unit(stage.gpu->peak_bytes, "B")),
       .advice = "Keep the data on the GPU between kernels, and copy it once each way. If each "
                 "copy does bring new data, overlap it with the kernels on a second stream.",
       .saved_seconds = seconds});
  return true;
}

void find_pageable_copies(const Trace& trace, const StageProfile& stage, Findings& findings) {
  if (!trace.gpu_roof) return;
  double bytes = 0;
  double seconds = 0;
  for (const std::size_t k : stage.operations) {
    const Operation& copy = trace.operations[k];
    if (!copy.is_transfer() || !copy.pageable || copy.bytes < 1 << 20) continue;
    bytes += copy.bytes;
    seconds += cost_of(copy);
  }
  const double pinned = trace.gpu_roof->pinned_bandwidth;
  findings.push_back(
      {.rule = "pageable_copies",
       .stage = stage.name,
       .evidence = fmt::format(
           "{} of pageable memory are copied at {}, and pinned memory goes at {}",
           with_unit(bytes, "B"), with_unit(bytes / seconds, "B/s"), with_unit(pinned, "B/s")),
       .advice = "Copy through a buffer from cudaMallocHost, and keep it: pinning costs about as "
                 "much as one copy.",
       .saved_seconds = seconds - bytes / pinned});
}

/// Apart from waits, the call into CUDA that takes most of a stage, and how long.
std::pair<std::string, double> slowest_call(const Profile& profile, const StageProfile& stage) {
  std::map<std::string_view, double> seconds;
  for (const Call& call : profile.trace.calls) {
    const std::string& name = profile.trace.names[call.name];
    const auto stretch = std::ranges::upper_bound(profile.timeline, call.end, {}, &Stretch::begin);
    if (stretch == profile.timeline.begin() || name.find("Synchronize") != std::string::npos)
      continue;
    const Stretch& last = *std::prev(stretch);
    if (&profile.stages[last.stage] == &stage)
      seconds[name] += call.end - std::max(call.begin, last.begin);
  }
  std::pair<std::string, double> slowest;
  for (const auto& [name, sum] : seconds) {
    if (sum > slowest.second) slowest = {std::string(name), sum};
  }
  return slowest;
}

void find_idle_gaps(const Profile& profile, const StageProfile& stage, double idle,
                    Findings& findings) {
  const GpuUse& use = *stage.gpu;
  if (use.launches == 0 || use.copy_seconds > use.kernel_seconds) return;
  if (profile.trace.method == Method::counters && idle < use.launches * counting_gap_seconds)
    return;
  Finding finding{
      .rule = "idle_gaps",
      .stage = stage.name,
      .evidence = fmt::format("the GPU waits for the host for {} of the stage",
                              percent(idle / stage.seconds)),
      .advice =
          "Queue more work before reading a result back, and keep sums and counts on the GPU.",
      // Some waits are needed, as the host must decide what comes next.
      .saved_seconds = idle / 2};
  if (const auto [call, seconds] = slowest_call(profile, stage); seconds > idle / 3) {
    finding.evidence += fmt::format("; {} takes {}", call, with_unit(seconds, "s"));
    finding.advice = call.find("Launch") != std::string::npos
                         ? "A kernel's first launch loads its code: launch fewer different "
                           "kernels, or load them while the host does other work."
                         : "Make that call once, ahead of the stage: keep buffers and reuse them, "
                           "or reserve the memory at the start.";
  }
  findings.push_back(std::move(finding));
}

}  // namespace

void find_timeline_faults(const Profile& profile, const StageProfile& stage, Findings& findings) {
  const bool from_counting =
      profile.trace.method == Method::counters && stage.seconds < 0.05 * profile.trace.seconds;
  if (stage.name == stage::between && !from_counting) {
    findings.push_back(
        {.rule = "idle_gaps",
         .stage = stage.name,
         .evidence = fmt::format("the GPU waits for the host {} times, for {} of the run",
                                 stage.calls, percent(stage.seconds / profile.trace.seconds)),
         .advice = "Move that host code to the GPU, or queue the next work before it.",
         .saved_seconds = stage.seconds / 2});
  }
  const double explained = find_tiny_launches(profile.trace, stage, findings);
  find_idle_gaps(profile, stage, stage.gpu->idle_seconds - explained, findings);
  if (!find_needless_copies(profile.trace, stage, findings))
    find_pageable_copies(profile.trace, stage, findings);
}

}  // namespace meparalel
