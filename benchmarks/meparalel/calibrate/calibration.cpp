#include "benchmarks/meparalel/calibrate/calibration.hpp"

#include <algorithm>
#include <bit>

#include "benchmarks/meparalel/calibrate/gpu_calibration.hpp"
#include "benchmarks/meparalel/calibrate/probes.hpp"
#include "benchmarks/meparalel/calibrate/rates.hpp"
#include "lm_optimizer/exec/config.hpp"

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

Ceilings cpu_ceilings(const std::string& device, int threads, probe::Words words, unsigned* spare,
                      const Protocol& protocol) {
  const auto read = [&](lm::Observer* o) { probe::cpu_read(words, threads, o); };
  const auto copy = [&](lm::Observer* o) { probe::cpu_copy(words, spare, threads, o); };
  return {.device = device,
          .bandwidth = better(rate(read, protocol), rate(copy, protocol)),
          .fp32 = cpu_peak<float>(threads, protocol),
          .fp64 = cpu_peak<double>(threads, protocol),
          .integer = cpu_peak<unsigned>(threads, protocol)};
}

}  // namespace

double Ceilings::peak(Arithmetic arithmetic) const {
  if (arithmetic == Arithmetic::integer) return integer.median;
  return arithmetic == Arithmetic::fp32 ? fp32.median : fp64.median;
}

double Ceilings::least_seconds(const lm::Work& work, Arithmetic arithmetic) const {
  return std::max(work.bytes / bandwidth.median, work.flops / peak(arithmetic));
}

Rooflines measure_rooflines(const Machine& machine, bool quick) {
  const Protocol protocol{.seconds = probe_seconds(quick)};
  const std::size_t bytes =
      quick ? 32 << 20
            : std::clamp<std::size_t>(std::bit_ceil(4 * machine.cache_bytes), 256 << 20, 1 << 30);
  const std::size_t count = bytes / sizeof(unsigned);
  // Not initialised here: each page should lie near the thread that first fills it.
  const std::unique_ptr<unsigned[]> memory(new unsigned[2 * count]);
  const probe::Words words{memory.get(), count};
  const probe::Words spare{memory.get() + count, count};
  probe::cpu_fill(words, machine.threads);
  probe::cpu_fill(spare, machine.threads);

  Rooflines rooflines{
      .one_core = cpu_ceilings(machine.one_core, 1, words, spare.data, protocol),
      .cpu = cpu_ceilings(machine.cpu, machine.threads, words, spare.data, protocol)};
  if constexpr (lm::cuda_built) {
    if (!machine.gpu.empty()) rooflines.gpu = gpu_ceilings(machine, quick);
  }
  return rooflines;
}

Calibration calibrate(const Machine& machine, bool quick) {
  const lm::Stopwatch watch;
  Calibration calibration{.machine = machine, .rooflines = measure_rooflines(machine, quick)};
  if constexpr (lm::cuda_built) {
    if (!machine.gpu.empty()) add_gpu_details(calibration, quick);
  }
  calibration.seconds = watch.seconds();
  return calibration;
}

}  // namespace meparalel
