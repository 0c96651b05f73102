// A kernel is taken to run as long as its busiest unit needs. Each rule works out what the units
// would have to do without the fault.
#include <fmt/core.h>

#include <algorithm>

#include "analysis/core/quantities.hpp"
#include "analysis/core/rules/rules.hpp"

namespace meparalel {
namespace {

/// Good kernels keep their busiest unit at about this share of its peak.
constexpr double good_share = 0.8;

struct Suspect {
  const KernelProfile& kernel;
  const Counters& counters;
  const Operation& launch;
  const Gpu& gpu;
  Utilisation load;

  /// The time saved if the units' work fell to `mended`.
  double saving(const Utilisation& mended) const {
    // Under a light load the kernel waits for something else too, and that time stays.
    const double waiting = std::max(0.0, 1 - load.busiest() / (good_share / 2));
    return kernel.seconds * (1 - waiting) * (1 - mended.busiest() / load.busiest());
  }
};

std::optional<Finding> strided_access(const Suspect& suspect) {
  const Counters& counters = suspect.counters;
  const double used = counters.coalescing();
  if (!(used < 0.5)) return std::nullopt;
  const double shared =
      std::fmin(counters[Count::shared_wavefronts] / counters[Count::l1_wavefronts], 1);
  Utilisation mended = suspect.load;
  mended.dram *= std::fmin(counters.wanted_bytes() / counters.dram_bytes(), 1);
  mended.l2 *= std::fmin(counters.wanted_bytes() / counters.l2_bytes(), 1);
  mended.l1 *= shared + (1 - shared) * used;
  return Finding{.rule = "strided_access",
                 .evidence = fmt::format("threads use {} of the bytes in the sectors that they "
                                         "touch; {} cross the DRAM bus for {} wanted",
                                         percent(used), with_unit(counters.dram_bytes(), "B"),
                                         with_unit(counters.wanted_bytes(), "B")),
                 .advice =
                     "Let neighbouring threads touch neighbouring addresses: swap the roles of the "
                     "indices, store a structure of arrays, or sort the items by what they gather.",
                 .saved_seconds = suspect.saving(mended)};
}

std::optional<Finding> bank_conflicts(const Suspect& suspect) {
  const Counters& counters = suspect.counters;
  const double share = counters.conflict_share();
  if (!(share > 0.25)) return std::nullopt;
  Utilisation mended = suspect.load;
  mended.l1 *= 1 - std::fmin(counters.conflicts() / counters[Count::l1_wavefronts], 1);
  return Finding{.rule = "bank_conflicts",
                 .evidence = fmt::format(
                     "bank conflicts cause {} of the passes over shared memory, which is {} busy",
                     percent(share), percent(suspect.load.l1)),
                 .advice =
                     "Pad each row of the shared array by one word, or index it so that a warp's "
                     "threads fall in different banks.",
                 .saved_seconds = suspect.saving(mended)};
}

std::optional<Finding> divergence(const Suspect& suspect) {
  const double threads = suspect.counters.threads_per_warp();
  if (!(threads < 24)) return std::nullopt;
  Utilisation mended = suspect.load;
  mended.arithmetic *= threads / 32;
  return Finding{.rule = "divergence",
                 .evidence = fmt::format("{:.1f} of a warp's 32 threads take part in an "
                                         "instruction, and the arithmetic is {} busy",
                                         threads, percent(suspect.load.arithmetic)),
                 .advice = suspect.launch.block_threads % 32 != 0
                               ? "Make the block size a multiple of 32."
                               : "Give a warp's threads the same path: group the items by branch "
                                 "or by loop length, or move the rare work to a pass of its own.",
                 .saved_seconds = suspect.saving(mended)};
}

/// What keeps more threads off the GPU, and the change that lifts it.
std::pair<std::string, const char*> occupancy_limit(const Operation& launch, const Gpu& gpu) {
  const double by_registers =
      gpu.registers / std::max(1.0, 1.0 * launch.registers * launch.block_threads);
  const double by_shared = gpu.shared_bytes / std::max(1.0, 1.0 * launch.shared_bytes);
  const double by_grid = launch.blocks / gpu.multiprocessors;
  const double least = std::min({by_registers, by_shared, by_grid, 1.0 * gpu.blocks});
  if (least == by_grid) {
    return {fmt::format("the grid has {} blocks of {} threads for {} multiprocessors",
                        launch.blocks, launch.block_threads, gpu.multiprocessors),
            "Launch more threads: give each less work, or run several problems at once."};
  }
  if (least == by_shared) {
    return {fmt::format("a block of {} threads takes {} of shared memory", launch.block_threads,
                        with_unit(launch.shared_bytes, "B")),
            "Take less shared memory per block, or share it among more threads."};
  }
  if (least == by_registers) {
    return {fmt::format("a thread takes {} registers", launch.registers),
            "Cap the registers with __launch_bounds__, or split the kernel."};
  }
  return {fmt::format("a block has only {} threads", launch.block_threads),
          "Use blocks of 128 to 256 threads."};
}

std::optional<Finding> low_occupancy(const Suspect& suspect) {
  const double filled = std::min(1.0, suspect.launch.blocks / suspect.gpu.multiprocessors);
  const double occupancy = filled * suspect.counters.occupancy();
  const double busiest = suspect.load.busiest();
  if (!(occupancy < 0.3 && busiest < 0.5)) return std::nullopt;
  const auto [limit, advice] = occupancy_limit(suspect.launch, suspect.gpu);
  return Finding{
      .rule = "low_occupancy",
      .evidence = fmt::format(
          "{} of the GPU's places for warps are taken, as {}; its busiest unit is at {}",
          percent(occupancy), limit, percent(busiest)),
      .advice = advice,
      .saved_seconds = suspect.kernel.seconds * (1 - std::max(occupancy, busiest) / good_share)};
}

void find_excess_traffic(const StageProfile& stage, double bandwidth, Findings& findings) {
  if (!stage.counters || !stage.declared || stage.bound != Bound::memory) return;
  const double moved = stage.counters->dram_bytes();
  if (!(moved > 1.5 * stage.declared->bytes)) return;
  Utilisation mended = stage.counters->utilisation(bandwidth);
  const double before = mended.busiest();
  mended.dram *= stage.declared->bytes / moved;
  findings.push_back(
      {.rule = "excess_traffic",
       .stage = stage.name,
       .evidence = fmt::format("{} cross the DRAM bus, where {} would do", with_unit(moved, "B"),
                               with_unit(stage.declared->bytes, "B")),
       .advice = "Merge the passes over the same data, or work in tiles that the cache holds.",
       .saved_seconds = stage.gpu->kernel_seconds * (1 - mended.busiest() / before)});
}

}  // namespace

void find_kernel_faults(const Profile& profile, const StageProfile& stage, Findings& findings) {
  const Trace& trace = profile.trace;
  if (!trace.gpu || !trace.gpu_roof) return;
  for (const KernelProfile& kernel : stage.kernels) {
    // The counters of a short kernel mostly show it starting and ending.
    if (!kernel.counters || kernel.seconds < 2 * tiny_kernel_seconds * kernel.launches) continue;
    const Suspect suspect{kernel, *kernel.counters, trace.operations[kernel.longest], *trace.gpu,
                          kernel.counters->utilisation(trace.gpu_roof->bandwidth)};
    for (const auto rule : {strided_access, bank_conflicts, divergence, low_occupancy}) {
      std::optional<Finding> finding = rule(suspect);
      if (!finding) continue;
      finding->stage = stage.name;
      if (kernel.name != stage.name)
        finding->evidence = fmt::format("in {}, {}", kernel.name, finding->evidence);
      findings.push_back(std::move(*finding));
    }
  }
  find_excess_traffic(stage, trace.gpu_roof->bandwidth, findings);
}

}  // namespace meparalel
