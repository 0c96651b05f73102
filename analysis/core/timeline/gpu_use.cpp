#include <algorithm>
#include <numeric>

#include "analysis/core/profile.hpp"
#include "analysis/core/recording/launch_sampler.hpp"
#include "analysis/core/timeline/periods.hpp"

namespace meparalel {
namespace {

/// Sums launches by kernel. Each counts as the counted launch of its kernel that is nearest in size
/// and time, whichever stage that is of.
class KernelSums {
 public:
  explicit KernelSums(const Trace& trace)
      : trace_(trace), beside_(threads_beside(trace)), counted_(trace.names.size()) {
    for (const Operation& operation : trace.operations) {
      if (operation.sample) counted_[operation.name].push_back(&operation);
    }
  }

  /// The longest first.
  std::vector<KernelProfile> of(const std::vector<std::size_t>& operations) const {
    std::vector<KernelProfile> kernels;
    for (const std::size_t k : operations) {
      const Operation& launch = trace_.operations[k];
      if (launch.action != Action::kernel) continue;
      KernelProfile& kernel = kernels[place_by_name(kernels, trace_.names[launch.name])];
      if (kernel.launches++ == 0 || launch.seconds() > trace_.operations[kernel.longest].seconds())
        kernel.longest = k;
      kernel.seconds += launch.seconds();
      kernel.operations.push_back(k);
    }
    for (KernelProfile& kernel : kernels) {
      for (const std::size_t k : kernel.operations)
        kernel.threads_beside +=
            beside_[k] > 0 ? beside_[k] * trace_.operations[k].seconds() / kernel.seconds : 0;
      add_counters(kernel);
    }
    std::ranges::stable_sort(kernels, std::greater(), &KernelProfile::seconds);
    return kernels;
  }

 private:
  /// What a counted launch stands for: so many times its work and its time, and these seconds.
  struct Weight {
    double work = 0;
    double time = 0;
    double seconds = 0;
  };

  void add_counters(KernelProfile& kernel) const {
    const std::vector<const Operation*>& counted = counted_[trace_.operations[kernel.longest].name];
    if (counted.empty()) return;
    std::map<std::size_t, Weight> by_sample;
    for (const std::size_t k : kernel.operations) {
      const Operation& launch = trace_.operations[k];
      const Operation* nearest =
          launch.sample ? &launch : std::ranges::min(counted, {}, [&](const Operation* other) {
            // A small launch's counts are much its start's, which scaling it up would multiply.
            const double growth = std::log(launch.threads() / other->threads());
            return std::max(2 * growth, -growth) +
                   std::abs(std::log(launch.seconds() / other->seconds()));
          });
      weigh(k, *nearest, by_sample[*nearest->sample]);
    }
    kernel.counted = std::ssize(by_sample);
    kernel.counters.emplace();
    for (const auto& [sample, weight] : by_sample) {
      Counters counts = trace_.samples[sample];
      for (const Count time : {Count::seconds, Count::occupied_seconds})
        counts[time] *= weight.time / weight.work;
      kernel.counters->add(counts, weight.work);
      const auto lines = trace_.lines.find(sample);
      if (lines != trace_.lines.end()) add_lines(kernel.lines, lines->second, weight.seconds);
    }
  }

  /// A launch's work and time go by its threads. If its time says otherwise, then either a thread's
  /// work differs too, or one of the grids is too small for more threads to take longer.
  void weigh(std::size_t place, const Operation& counted, Weight& weight) const {
    const Operation& launch = trace_.operations[place];
    const double by_threads = launch.threads() / counted.threads();
    const bool is_alone = beside_[place] < launch.threads() / 10;
    const bool differs = is_alone && counted.seconds() > 0 &&
                         !last_alike(launch.seconds(), by_threads * counted.seconds());
    const double by_time = differs ? launch.seconds() / counted.seconds() : by_threads;
    const bool fills_gpu =
        trace_.gpu && std::min(launch.blocks, counted.blocks) >= trace_.gpu->multiprocessors;
    weight.work += by_threads == 1 || fills_gpu ? by_time : by_threads;
    weight.time += by_time;
    weight.seconds += launch.seconds();
  }

  const Trace& trace_;
  std::vector<double> beside_;
  /// By name.
  std::vector<std::vector<const Operation*>> counted_;
};

void sum_operations(StageProfile& stage, const Trace& trace, const KernelSums& sums) {
  GpuUse& use = stage.gpu.emplace();
  std::vector<std::size_t> running;
  for (const std::size_t k : stage.operations) {
    const Operation& operation = trace.operations[k];
    if (operation.is_transfer()) {
      use.copies += 1;
      use.copy_bytes += operation.bytes;
      use.copy_seconds += operation.seconds();
      continue;
    }
    use.kernel_seconds += operation.seconds();
    use.launches += operation.action == Action::kernel ? 1 : 0;
    running.push_back(k);
  }
  use.running_seconds = total_of(times_of(trace, running));

  stage.kernels = sums.of(stage.operations);
  const auto has_counters = [](const KernelProfile& kernel) { return kernel.counted > 0; };
  if (stage.kernels.empty() || !std::ranges::all_of(stage.kernels, has_counters)) return;
  stage.counters.emplace();
  for (const KernelProfile& kernel : stage.kernels) stage.counters->add(*kernel.counters);
}

void add_idle_time(Profile& profile) {
  const std::vector<Period> busy = busy_times(profile.trace);
  const std::vector<Period> starting = start_up_times(profile.trace);
  for (const Stretch& stretch : profile.timeline) {
    const Period time{stretch.begin, stretch.end};
    GpuUse& use = *profile.stages[stretch.stage].gpu;
    use.idle_seconds += std::max(time.end - time.begin - time_within(busy, time), 0.0);
    use.start_up_seconds += time_within(starting, time);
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

void sum_gpu_use(Profile& profile) {
  const KernelSums sums(profile.trace);
  for (StageProfile& stage : profile.stages) sum_operations(stage, profile.trace, sums);
  std::vector<std::size_t> all(profile.trace.operations.size());
  std::iota(all.begin(), all.end(), 0);
  profile.kernels = sums.of(all);
  add_idle_time(profile);
  add_peak_memory(profile);
}

}  // namespace meparalel
