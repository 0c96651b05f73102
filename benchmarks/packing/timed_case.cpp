#include "benchmarks/packing/timed_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>

#include "analysis/core/stage_clock.hpp"
#include "dem/measure/mechanics.hpp"
#include "dem/model/errors.hpp"
#include "dem/options/read_job.hpp"
#include "dem/protocols/generate.hpp"
#include "lm_optimizer/platform/process.hpp"

namespace grainpack {
namespace {

std::vector<std::string> command_of(const Case& job_case, lm::Backend backend) {
  std::vector<std::string> command{
      std::filesystem::canonical("/proc/self/exe").replace_filename("grainpack"), "pack", "--quiet",
      fmt::format("--backend={}", name(backend))};
  if (job_case.solid_fraction)
    command.push_back(fmt::format("--solid-fraction={}", *job_case.solid_fraction));
  for (const auto& [flag, value] : job_case.flags)
    command.push_back(fmt::format("--{}={}", flag, value));
  return command;
}

void check_balance(const Packing& packing, const Job& job) {
  const Mechanics mechanics = measure_mechanics(packing, job.material);
  if (std::max(mechanics.unbalanced_force_ratio, mechanics.unbalanced_torque_ratio) > 1e-3 ||
      (job.stress && std::abs(mechanics.mean_stress / *job.stress - 1) > 5e-3))
    throw std::runtime_error("the packing is not at rest under its load");
}

}  // namespace

Job job_of(const Case& job_case) {
  Settings settings;
  for (const auto& [name, value] : job_case.flags) {
    if (name == "job") {
      settings = read_job_file(value);
      continue;
    }
    settings.set(*std::ranges::find(pack_options(), name, &Option::name),
                 {{value}, std::string(name)});
  }
  Job job = read_job(settings, [](const std::string&) {});
  if (job_case.solid_fraction) job.solid_fraction = job_case.solid_fraction;
  return job;
}

Statistics check(const Packing& packing, std::optional<double> solid_fraction, lm::Executor& exec) {
  Statistics statistics = measure_and_check(packing, exec, usual_contact_gap(packing.has_friction));
  if (solid_fraction && std::abs(statistics.solid_fraction - *solid_fraction) > 1e-6) {
    throw std::runtime_error("the packing misses its solid fraction");
  }
  return statistics;
}

void print_heading(const lm::Executor& exec) {
  fmt::print(
      "\n{}, medians over the seeds\n{:<22} {:>9} {:>8} {:>8} {:>8} {:<18} {:>8} {:>7} {:>11}\n",
      exec.description(), "job", "grains", "fraction", "contacts", "solve s", "(range)", "whole s",
      "sweeps", "bytes/grain");
}

std::optional<double> time_case(const Case& job_case, lm::Backend backend) try {
  const int seeds = job_case.seeds;
  std::vector<double> solve;
  std::vector<double> whole;
  Index count = 0;
  Index sweeps = 0;
  double bytes = 0;
  double fraction = 0;
  double contacts = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    // A new executor has no memory at hand, as in a user's run.
    const auto exec = lm::make_executor(backend);
    const lm::Stopwatch stopwatch;
    Job job = job_of(job_case);
    job.seed = seed;
    const Generated generated = generate(job, *exec);
    whole.push_back(stopwatch.seconds());
    solve.push_back(generated.run.solve_seconds);
    count = generated.packing.body_count();
    sweeps += generated.run.inner_iterations;
    bytes = std::max<double>(bytes, exec->peak_bytes());
    if (generated.packing.has_friction) check_balance(generated.packing, job);
    const Statistics statistics = check(generated.packing, job_case.solid_fraction, *exec);
    fraction += statistics.solid_fraction / seeds;
    contacts += statistics.coordination / seeds;
  }
  std::ranges::sort(solve);
  std::ranges::sort(whole);
  fmt::print(
      "{:<22} {:>9} {:>8.4f} {:>8.2f} {:>8.4f} ({:.4f} to {:.4f}) {:>8.3f} {:>7} {:>11.0f}\n",
      job_case.name, count, fraction, contacts, solve[seeds / 2], solve.front(), solve.back(),
      whole[seeds / 2], sweeps / seeds, bytes / count);
  std::fflush(stdout);
  return solve[seeds / 2];
} catch (const InputError& error) {
  fmt::print("{:<22} left out: {}\n", job_case.name, error.what());
  return std::nullopt;
}

double time_command(const Case& job_case, lm::Backend backend,
                    const std::filesystem::path& folder) {
  std::vector<std::string> command = command_of(job_case, backend);
  command.push_back("--output=" + (folder / "bed.vtp").string());
  command.push_back("--json=" + (folder / "bed.json").string());
  std::string& seed_flag = command.emplace_back();

  std::vector<double> solve;
  std::vector<double> whole;
  for (int seed = 1; seed <= job_case.seeds; ++seed) {
    seed_flag = fmt::format("--seed={}", seed);
    const lm::Stopwatch stopwatch;
    const int status = lm::run_process({command});
    whole.push_back(stopwatch.seconds());
    if (status != 0) throw std::runtime_error("the command failed for " + job_case.name);
    const auto summary = nlohmann::json::parse(std::ifstream(folder / "bed.json"));
    if (summary.at("max_overlap") != 0) throw std::runtime_error("the packing has overlaps");
    solve.push_back(summary.at("seconds").at("solve"));
  }
  std::ranges::sort(solve);
  std::ranges::sort(whole);
  const int middle = job_case.seeds / 2;
  fmt::print("{} as a command with a .vtp file: {:.3f} s ({:.3f} to {:.3f}), solve {:.4f} s\n",
             job_case.name, whole[middle], whole.front(), whole.back(), solve[middle]);
  return whole[middle];
}

double time_side_by_side(const Case& job_case, int jobs, const std::filesystem::path& folder) {
  std::vector<double> seconds;
  for (int seed = 1; seed <= job_case.seeds; ++seed) {
    const lm::Stopwatch stopwatch;
    std::vector<std::future<int>> statuses;
    for (int job = 0; job < jobs; ++job) {
      lm::Process process{command_of(job_case, lm::Backend::cpu)};
      process.command.push_back(fmt::format("--seed={}", seed));
      process.command.push_back(fmt::format("--json={}/{}.json", folder.string(), job));
      statuses.push_back(std::async(std::launch::async, lm::run_process, process));
    }
    for (std::future<int>& status : statuses) {
      if (status.get() != 0) throw std::runtime_error("the command failed for " + job_case.name);
    }
    seconds.push_back(stopwatch.seconds());
  }
  std::ranges::sort(seconds);
  return seconds[job_case.seeds / 2];
}

double step_rate(const Case& job_case) {
  const auto exec = lm::make_executor(lm::Backend::cuda);
  meparalel::StageClock clock([&] { exec->synchronize(); });
  exec->set_observer(&clock);
  check(generate(job_of(job_case), *exec).packing, job_case.solid_fraction, *exec);
  const auto step =
      std::ranges::find(clock.totals(), lm::stage::step, &meparalel::StageTotal::name);
  return step->work.bytes / step->seconds;
}

}  // namespace grainpack
