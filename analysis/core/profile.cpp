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
  const double seconds = stage.seconds - use.start_up_seconds;
  const double launching = use.launches * tiny_kernel_seconds;
  if (busy + launching <= 0.2 * std::max(seconds, 0.0)) return Bound::host;
  // Copies that run beside the kernels do not hold the stage up.
  if (use.copy_seconds > use.kernel_seconds && use.running_seconds < 0.8 * seconds)
    return Bound::transfer;
  if (use.kernel_seconds < launching) return Bound::launch;
  const double counting = stage.counters ? use.launches * counting_gap_seconds : 0;
  if (busy + counting < 0.5 * seconds) return Bound::host;
  if (!trace.gpu_roof) return std::nullopt;
  if (!stage.counters) return bound_by_roofline(stage, *trace.gpu_roof, use.kernel_seconds);
  // Kernels are counted alone, and those that run side by side load the units together.
  Counters together = *stage.counters;
  if (use.kernel_seconds > 1.1 * use.running_seconds)
    together[Count::seconds] = std::min(together[Count::seconds], use.running_seconds);
  const Utilisation load = together.utilisation(trace.gpu_roof->bandwidth);
  if (!known(load.dram) || !known(load.arithmetic())) return std::nullopt;
  return bound_by_load(load);
}

/// The time that counted work needs at the ceiling that it is nearest to.
double least_seconds(const Counters& counters, const Roof& roof) {
  using enum Count;
  const Counters& c = counters;
  double least = absent;
  for (const double seconds :
       {c.dram_bytes() / roof.bandwidth, c.l2_bytes() / roof.l2_bandwidth, c.flops() / roof.fp32,
        c.fp64_flops() / roof.fp64, c[special_busy_seconds],
        c.uses_tensor_units() ? c[tensor_busy_seconds] : absent}) {
    least = std::fmax(least, seconds);
  }
  return least;
}

void classify(StageProfile& stage, const Trace& trace) {
  // A stage's time then holds its waits for the others.
  if (trace.has_several_processes()) return;
  const std::optional<Roof>& roof = trace.roof();
  // Timers cannot tell how long the GPU worked for a stage.
  if (trace.on_gpu && !stage.gpu) return;
  const double seconds = stage.working_seconds();
  if (roof && stage.declared && (!trace.on_gpu || stage.gpu->launches > 0)) {
    stage.roofline_share = roof->least_seconds(*stage.declared) / seconds;
  } else if (roof && stage.counters) {
    stage.roofline_share = capped_share(least_seconds(*stage.counters, *roof), seconds);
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
  if (load.arithmetic() >= busy_share && load.arithmetic() > std::fmax(load.dram, load.l2))
    return Bound::compute;
  return Bound::memory;
}

std::vector<std::string> Profile::remarks() const {
  std::vector<std::string> all = trace.remarks;
  if (!trace.cuda_error.empty()) {
    all.insert(
        all.begin(),
        trace.cuda_error +
            ". The times of the work before it may be lost; compute-sanitizer finds the line.");
    return all;
  }
  if (trace.has_several_processes()) {
    all.emplace_back(
        "The stages are those of rank 0. The ceilings, the bounds and the findings on threads and "
        "GPUs are left out, as processes wait for each other and may share a processor. Profile "
        "one process to see them.");
    return all;
  }
  const auto is_own = [](const KernelProfile& kernel) { return !is_library_kernel(kernel.name); };
  const auto has_source = [](const KernelProfile& kernel) {
    return !kernel.lines.empty() && !kernel.lines.back().source.file.empty();
  };
  const auto is_brief = [](const KernelProfile& kernel) {
    return kernel.seconds < tiny_kernel_seconds * kernel.launches;
  };
  const auto wants_lines = [&](const KernelProfile& kernel) {
    return is_own(kernel) && !is_brief(kernel);
  };
  if (std::ranges::any_of(kernels, wants_lines) && std::ranges::none_of(kernels, has_source)) {
    all.emplace_back(trace.method == Method::counters && !trace.lines.empty()
                         ? "To see source lines, compile the kernels with nvcc -lineinfo."
                         : "To see the kernels' own faults and their lines, compile them with nvcc "
                           "-lineinfo, and profile with --counters.");
  }
  return all;
}

double Profile::peak_gpu_bytes() const {
  double peak = absent;
  for (const StageProfile& stage : stages)
    peak = std::fmax(peak, stage.gpu ? stage.gpu->peak_bytes : absent);
  return peak;
}

const StageProfile* Profile::find(std::string_view stage) const {
  const auto found = std::ranges::find(stages, stage, &StageProfile::name);
  return found != stages.end() ? &*found : nullptr;
}

std::vector<HotLine> hottest_lines(const Profile& profile) {
  constexpr std::size_t most_lines = 25;
  constexpr double least_share = 0.005;
  double all = 0;
  for (const KernelProfile& kernel : profile.kernels) all += kernel.seconds;
  std::vector<HotLine> lines;
  for (const KernelProfile& kernel : profile.kernels) {
    for (const LineCost& line : kernel.lines) {
      if (!line.source.file.empty() && line.total() > least_share * all)
        lines.push_back({&kernel, &line});
    }
  }
  std::ranges::stable_sort(lines, {}, [](const HotLine& hot) { return -hot.line->total(); });
  lines.resize(std::min(lines.size(), most_lines));
  return lines;
}

Profile analyse(Trace trace) {
  Profile profile{.trace = std::move(trace)};
  charge_stages(profile);
  if (profile.trace.method != Method::timers) sum_gpu_use(profile);
  for (StageProfile& stage : profile.stages) classify(stage, profile.trace);
  profile.findings = apply_rules(profile);
  return profile;
}

}  // namespace meparalel
