#include "analysis/core/profile.hpp"

#include <algorithm>

#include "analysis/core/map/resemblance.hpp"
#include "analysis/core/rules/rules.hpp"

namespace meparalel {
namespace {

/// A unit at less than this share of its peak does not hold a kernel up.
constexpr double busy_share = 0.55;
/// Declared work is the least, and real code does more, so less than `busy_share` is asked of it.
constexpr double declared_busy_share = 0.3;

std::optional<Bound> bound_by_roofline(const StageProfile& stage, const Roof& roof,
                                       double seconds) {
  if (!stage.declared) return std::nullopt;
  const lm::Work& work = *stage.declared;
  if (roof.least_seconds(work) < declared_busy_share * seconds) return Bound::latency;
  return work.bytes / roof.bandwidth >= work.flops / roof.fp32 ? Bound::memory : Bound::compute;
}

std::optional<Bound> bound_on_gpu(const StageProfile& stage, const Trace& trace) {
  const GpuUse& use = *stage.gpu;
  const double busy = use.kernel_seconds + use.copy_seconds;
  const double launching = use.launches * tiny_kernel_seconds;
  if (busy + launching < 0.2 * stage.seconds) return Bound::host;
  if (use.copy_seconds > use.kernel_seconds) return Bound::transfer;
  if (use.kernel_seconds < launching) return Bound::launch;
  const double counting = stage.counters ? use.launches * counting_gap_seconds : 0;
  if (busy + counting < 0.5 * stage.seconds) return Bound::host;
  if (!trace.gpu_roof) return std::nullopt;
  if (!stage.counters) return bound_by_roofline(stage, *trace.gpu_roof, use.kernel_seconds);
  const Utilisation load = stage.counters->utilisation(trace.gpu_roof->bandwidth);
  if (!known(load.dram) || !known(load.arithmetic)) return std::nullopt;
  return bound_by_load(load);
}

void classify(StageProfile& stage, const Trace& trace) {
  const std::optional<Roof>& roof = trace.roof();
  // Timers cannot tell how long the GPU worked for a stage.
  if (trace.on_gpu && !stage.gpu) return;
  if (roof && stage.declared && (!trace.on_gpu || stage.gpu->launches > 0)) {
    stage.roofline_share = roof->least_seconds(*stage.declared) / stage.seconds;
  } else if (roof && stage.counters) {
    const lm::Work counted{stage.counters->dram_bytes(), stage.counters->flops()};
    if (known(counted.flops)) stage.roofline_share = roof->least_seconds(counted) / stage.seconds;
  }
  if (trace.on_gpu) {
    stage.bound = bound_on_gpu(stage, trace);
  } else if (roof) {
    stage.bound = bound_by_roofline(stage, *roof, stage.seconds);
  }
  if (stage.bound) stage.resembles = most_resembled(stage, roof ? roof->bandwidth : absent);
}

}  // namespace

Bound bound_by_load(const Utilisation& load) {
  if (load.busiest() < busy_share) return Bound::latency;
  // Shared memory and the L1 cache feed the arithmetic, and a tuned kernel keeps both busy.
  if (load.arithmetic >= busy_share && load.arithmetic > std::fmax(load.dram, load.l2))
    return Bound::compute;
  return Bound::memory;
}

const StageProfile* Profile::find(std::string_view stage) const {
  const auto found = std::ranges::find(stages, stage, &StageProfile::name);
  return found != stages.end() ? &*found : nullptr;
}

Profile analyse(Trace trace) {
  Profile profile{.trace = std::move(trace)};
  charge_stages(profile);
  for (StageProfile& stage : profile.stages) classify(stage, profile.trace);
  profile.findings = apply_rules(profile);
  return profile;
}

}  // namespace meparalel
