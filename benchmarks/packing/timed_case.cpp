#include "benchmarks/packing/timed_case.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>

#include "analysis/core/stage_clock.hpp"
#include "dem/measure/mechanics.hpp"
#include "dem/model/errors.hpp"
#include "dem/options/read_job.hpp"
#include "dem/protocols/generate.hpp"
#include "lm_optimizer/platform/files.hpp"
#include "lm_optimizer/platform/process.hpp"

namespace grainpack {
namespace {

std::string program() {
  return std::filesystem::canonical("/proc/self/exe").replace_filename("grainpack");
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double cpu_seconds_of_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
         1e-6 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

std::vector<std::string> command_of(const Case& job_case, lm::Backend backend) {
  std::vector<std::string> command{program(), "pack", "--quiet",
                                   fmt::format("--backend={}", name(backend))};
  if (job_case.solid_fraction)
    command.push_back(fmt::format("--solid-fraction={}", *job_case.solid_fraction));
  for (const auto& [flag, value] : job_case.flags)
    command.push_back(fmt::format("--{}={}", flag, value));
  return command;
}

/// Throws InputError if the command refuses the job, as it does without its back end or memory.
void run_command(const std::vector<std::string>& command, const std::string& name) {
  const int status = lm::run_process({command});
  if (status == 2) throw InputError("the command refused " + name);
  if (status != 0) throw std::runtime_error("the command failed for " + name);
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

std::string processor_of(lm::Backend backend) {
  const lm::TemporaryFolder folder;
  const std::filesystem::path summary = folder.path() / "bed.json";
  const Case tiny{"a tiny job", 0.3, {{"count", "100"}, {"json", summary}}};
  run_command(command_of(tiny, backend), tiny.name);
  return nlohmann::json::parse(std::ifstream(summary)).at("processor").get<std::string>();
}

void start_table(lm::Backend backend, const std::vector<std::string_view>& columns) {
  fmt::print("\n{}\n\n| {} |\n|{}|\n", processor_of(backend), fmt::join(columns, " | "),
             fmt::join(std::vector<std::string_view>(columns.size(), "---"), "|"));
}

void print_row(const std::vector<std::string>& cells) {
  fmt::print("| {} |\n", fmt::join(cells, " | "));
  std::fflush(stdout);
}

std::string rounded(double number) { return fmt::format("{:.3g}", number); }

void start_solves(lm::Backend backend) {
  start_table(backend, {"Job", "Solid fraction", "Solve, s", "Sweeps", "Bytes a grain"});
}

std::optional<double> time_case(const Case& job_case, lm::Backend backend) try {
  const int seeds = job_case.seeds;
  std::vector<double> solve;
  Index count = 0;
  Index sweeps = 0;
  double bytes = 0;
  double fraction = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    // A new executor has no memory at hand, as in a user's run.
    const auto exec = lm::make_executor(backend);
    Job job = job_of(job_case);
    job.seed = seed;
    const Generated generated = generate(job, *exec);
    solve.push_back(generated.run.solve_seconds);
    count = generated.packing.body_count();
    sweeps += generated.run.inner_iterations;
    bytes = std::max<double>(bytes, exec->peak_bytes());
    if (traits(generated.packing.state).bears_load) check_balance(generated.packing, job);
    const Statistics statistics = check(generated.packing, job_case.solid_fraction, *exec);
    fraction += statistics.solid_fraction / seeds;
  }
  print_row({job_case.name, fmt::format("{:.4g}", fraction), rounded(median(solve)),
             fmt::to_string(sweeps / seeds), fmt::format("{:.0f}", bytes / count)});
  return median(solve);
} catch (const InputError& error) {
  print_row({job_case.name, fmt::format("left out: {}", error.what())});
  return std::nullopt;
}

void start_commands(lm::Backend backend) {
  start_table(backend, {"Job", "Whole command, s", "Range, s", "Solve, s"});
}

double time_command(const Case& job_case, lm::Backend backend, const std::filesystem::path& folder,
                    Output output) {
  std::vector<std::string> command = command_of(job_case, backend);
  if (output == Output::packing) command.push_back("--output=" + (folder / "bed.vtp").string());
  command.push_back("--json=" + (folder / "bed.json").string());
  std::string& seed_flag = command.emplace_back();

  std::vector<double> solve;
  std::vector<double> whole;
  for (int seed = 1; seed <= job_case.seeds; ++seed) {
    seed_flag = fmt::format("--seed={}", seed);
    // To replace a file, the system would also have to drop the old one and write the new one out.
    std::filesystem::remove(folder / "bed.vtp");
    const lm::Stopwatch stopwatch;
    run_command(command, job_case.name);
    whole.push_back(stopwatch.seconds());
    const auto summary = nlohmann::json::parse(std::ifstream(folder / "bed.json"));
    if (summary.at("max_overlap") != 0) throw std::runtime_error("the packing has overlaps");
    solve.push_back(summary.at("seconds").at("solve"));
  }
  const auto [least, most] = std::ranges::minmax(whole);
  print_row(
      {job_case.name, rounded(median(whole)),
       job_case.seeds > 1 ? fmt::format("{} to {}", rounded(least), rounded(most)) : "one run",
       rounded(median(solve))});
  return median(whole);
}

double time_inspection(const std::filesystem::path& file) {
  std::vector<double> seconds(3);
  for (double& own : seconds) {
    const double before = cpu_seconds_of_children();
    if (lm::run_process(
            {.command = {program(), "inspect", file, "--threads=1"}, .output = "/dev/null"}) != 0)
      throw std::runtime_error("the inspection failed");
    own = cpu_seconds_of_children() - before;
  }
  return median(seconds);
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
  return median(seconds);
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
