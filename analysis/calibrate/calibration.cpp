#include "analysis/calibrate/calibration.hpp"

#include <algorithm>
#include <bit>

#include "analysis/calibrate/probes.hpp"
#include "analysis/calibrate/rates.hpp"
#include "lm_optimizer/exec/config.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace meparalel {
namespace {

/// The widest vectors are not the fastest on every processor.
template <class T>
Spread cpu_peak(int threads, const Protocol& protocol) {
  Spread best;
  for (const int bytes : {16, 32, 64}) {
    const auto run = [&](lm::Observer* o) { probe::cpu_multiply_add<T>(bytes, threads, o); };
    best = better(best, rate(run, protocol));
  }
  return best;
}

/// Two arrays that the caches cannot hold, unless `quick`, and the probes' rates on them.
class CpuRates {
 public:
  CpuRates(int threads, bool quick)
      : protocol_{.seconds = probe_seconds(quick)},
        count_((quick ? 32 << 20
                      : std::clamp<std::size_t>(std::bit_ceil(4 * last_cache_bytes()), 256 << 20,
                                                1 << 30)) /
               sizeof(unsigned)),
        // Not initialised here: each page should lie near the thread that first fills it.
        memory_(new unsigned[2 * count_]) {
    probe::cpu_fill({memory_.get(), count_}, threads);
    probe::cpu_fill({memory_.get() + count_, count_}, threads);
  }

  Ceilings ceilings(const std::string& device, int threads) const {
    const probe::Words words{memory_.get(), count_};
    const auto read = [&](lm::Observer* o) { probe::cpu_read(words, threads, o); };
    const auto copy = [&](lm::Observer* o) {
      probe::cpu_copy(words, words.data + count_, threads, o);
    };
    return {.device = device,
            .bandwidth = better(rate(read, protocol_), rate(copy, protocol_)),
            .fp32 = cpu_peak<float>(threads, protocol_),
            .fp64 = cpu_peak<double>(threads, protocol_),
            .integer = cpu_peak<unsigned>(threads, protocol_)};
  }

 private:
  Protocol protocol_;
  std::size_t count_;
  std::unique_ptr<unsigned[]> memory_;
};

}  // namespace

Roof Ceilings::roof() const {
  return {device,
          bandwidth.median,
          fp32.median,
          fp64.median,
          integer.median,
          pinned_bandwidth ? pinned_bandwidth->median : absent,
          l2_bandwidth ? l2_bandwidth->median : absent};
}

double Ceilings::peak(Arithmetic arithmetic) const {
  if (arithmetic == Arithmetic::integer) return integer.median;
  return arithmetic == Arithmetic::fp32 ? fp32.median : fp64.median;
}

double Ceilings::least_seconds(const lm::Work& work, Arithmetic arithmetic) const {
  return std::max(work.bytes / bandwidth.median, work.flops / peak(arithmetic));
}

Rooflines measure_rooflines(const Machine& machine, bool quick) {
  const CpuRates rates(machine.threads, quick);
  Rooflines rooflines{.one_core = rates.ceilings(machine.one_core, 1),
                      .cpu = rates.ceilings(machine.cpu, machine.threads)};
  if constexpr (lm::cuda_built) {
    if (!machine.gpu.empty()) rooflines.gpu = gpu_ceilings(machine.gpu, quick);
  }
  return rooflines;
}

Ceilings measure_one_roofline(int threads) {
  const std::string device =
      lm::make_executor(threads > 0 ? lm::Backend::cpu : lm::Backend::cuda, threads)->description();
  if constexpr (lm::cuda_built) {
    if (threads == 0) return gpu_ceilings(device, false);
  }
  return CpuRates(threads, false).ceilings(device, threads);
}

Calibration calibrate(const Machine& machine, bool quick) {
  const lm::Stopwatch watch;
  Calibration calibration{
      .machine = machine, .rooflines = measure_rooflines(machine, quick), .quick = quick};
  if constexpr (lm::cuda_built) {
    if (!machine.gpu.empty()) add_gpu_details(calibration, quick);
  }
  calibration.seconds = watch.seconds();
  return calibration;
}

}  // namespace meparalel
