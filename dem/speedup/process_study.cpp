#include "dem/speedup/process_study.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace grainpack::timing {
namespace {

Samples samples_of(const std::vector<Launch>& launches, double Launch::* seconds) {
  Samples samples;
  for (const Launch& launch : launches) samples.seconds.push_back(launch.*seconds);
  return samples;
}

const ProcessRun& plain_run(const ProcessStudy& study, const ProcessRun& run) {
  return *std::ranges::find(study.runs, ProcessCase{run.what.count}, &ProcessRun::what);
}

}  // namespace

std::string label(const ProcessCase& what) {
  if (!what.processes) return "the plain run";
  return fmt::format("{} process{}", *what.processes, what.processes == 1 ? "" : "es");
}

Samples ProcessRun::solve() const { return samples_of(launches, &Launch::solve_seconds); }

Samples ProcessRun::command() const { return samples_of(launches, &Launch::command_seconds); }

std::optional<double> ProcessRun::communication_share() const {
  if (launches.empty() || !what.processes) return std::nullopt;
  double sum = 0;
  for (const Launch& launch : launches) sum += launch.resources.solve_communication_share;
  return sum / launches.size();
}

std::optional<double> ProcessRun::ghost_share() const {
  if (launches.empty() || !what.processes) return std::nullopt;
  const meparalel::Processes& processes = launches.front().resources.processes;
  if (!(processes.owned_spheres.mean > 0)) return std::nullopt;
  return processes.ghost_spheres.mean / processes.owned_spheres.mean;
}

std::optional<double> ProcessRun::peak_bytes() const {
  double peak = meparalel::absent;
  for (const Launch& launch : launches)
    peak = std::fmax(peak, launch.resources.processes.peak_bytes.most);
  return peak > 0 ? std::optional(peak) : std::nullopt;
}

std::optional<Ratio> ProcessStudy::speedup(const ProcessRun& run,
                                           Samples (ProcessRun::*times)() const) const {
  std::optional<Ratio> ratio = ratio_of((plain_run(*this, run).*times)(), (run.*times)());
  if (ratio && !run.what.processes) ratio->interval.reset();
  return ratio;
}

std::optional<double> ProcessStudy::efficiency(const ProcessRun& run) const {
  const std::optional<Ratio> gain = speedup(run, &ProcessRun::solve);
  return gain ? std::optional(gain->value / run.what.processes.value_or(1)) : std::nullopt;
}

std::optional<double> ProcessStudy::memory_over_share(const ProcessRun& run) const {
  const std::optional<double> own = run.peak_bytes();
  const std::optional<double> whole = plain_run(*this, run).peak_bytes();
  if (!own || !whole) return std::nullopt;
  return *own * run.what.processes.value_or(1) / *whole;
}

}  // namespace grainpack::timing
