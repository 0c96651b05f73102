// Sums workloads up by program, and programs by suite.
#include <algorithm>
#include <functional>

#include "analysis/core/map/workload_map.hpp"

namespace meparalel {
namespace {

/// Over the program's workloads that have the value, weighted by their kernels' time.
template <class Value>
double time_weighted(const Program& program, const std::vector<Workload>& workloads,
                     const Value& value_of) {
  double sum = 0;
  double seconds = 0;
  for (const std::size_t place : program.workloads) {
    const double value = std::invoke(value_of, workloads[place]);
    if (!known(value)) continue;
    sum += value * workloads[place].kernel_seconds;
    seconds += workloads[place].kernel_seconds;
  }
  return seconds > 0 ? sum / seconds : absent;
}

template <class Class>
MainClass<Class> main_class(const Program& program, const std::vector<Workload>& workloads,
                            Class Workload::* member) {
  MainClass<Class> main{workloads[program.workloads.front()].*member};
  for (const std::size_t place : program.workloads) {
    const Class kind = workloads[place].*member;
    const double share = time_weighted(
        program, workloads, [&](const Workload& one) { return one.*member == kind ? 1.0 : 0.0; });
    if (share > main.share) main = {kind, share};
  }
  return main;
}

void sum_up(Program& program, const std::vector<Workload>& workloads) {
  std::ranges::stable_sort(program.workloads, {},
                           [&](std::size_t k) { return -workloads[k].kernel_seconds; });
  for (const std::size_t k : program.workloads)
    program.kernel_seconds += workloads[k].kernel_seconds;
  for (std::size_t k = 0; k < feature_count; ++k) {
    program.signature[k] =
        time_weighted(program, workloads, [&](const Workload& one) { return one.signature[k]; });
  }
  program.computation = main_class(program, workloads, &Workload::computation);
  program.memory = main_class(program, workloads, &Workload::memory);
  program.bound = main_class(program, workloads, &Workload::bound);
  program.occupancy = time_weighted(program, workloads, &Workload::occupancy);
  program.efficiency = time_weighted(program, workloads, &Workload::efficiency);
}

void measure_spread(Suite& suite, const std::vector<Program>& programs) {
  const std::size_t count = suite.programs.size();
  if (count < 2) return;
  Matrix distances;
  double sum = 0;
  for (const std::size_t one : suite.programs) {
    auto& row = distances.emplace_back();
    for (const std::size_t other : suite.programs) {
      row.push_back(
          one == other ? 0 : distance_between(programs[one].signature, programs[other].signature));
      sum += row.back();
      suite.greatest_distance = std::fmax(suite.greatest_distance, row.back());
    }
  }
  suite.spread = sum / (count * (count - 1));
  for (const Redundancy& one : find_redundant(cluster(distances), distances)) {
    suite.redundant.push_back(
        {suite.programs[one.place], suite.programs[one.represented_by], one.distance});
  }
}

}  // namespace

std::vector<Program> programs_of(const std::vector<Workload>& workloads) {
  std::vector<Program> programs;
  for (std::size_t k = 0; k < workloads.size(); ++k) {
    const Workload& workload = workloads[k];
    auto found = std::ranges::find_if(programs, [&](const Program& program) {
      return program.suite == workload.suite && program.name == workload.program;
    });
    if (found == programs.end()) {
      const auto last_of_suite =
          std::ranges::find(programs.rbegin(), programs.rend(), workload.suite, &Program::suite);
      found =
          programs.insert(last_of_suite != programs.rend() ? last_of_suite.base() : programs.end(),
                          Program{workload.program, workload.suite});
    }
    found->workloads.push_back(k);
  }
  for (Program& program : programs) sum_up(program, workloads);
  return programs;
}

std::vector<Suite> suites_of(const std::vector<Program>& programs) {
  std::vector<Suite> suites;
  for (std::size_t k = 0; k < programs.size(); ++k) {
    const std::string& name = programs[k].suite;
    if (name.empty()) continue;
    if (suites.empty() || suites.back().name != name) suites.push_back({name});
    suites.back().programs.push_back(k);
  }
  for (Suite& suite : suites) measure_spread(suite, programs);
  return suites;
}

}  // namespace meparalel
