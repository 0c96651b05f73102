// Times the jobs of docs/performance.md, and checks every packing.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "benchmarks/packing/lammps_peer.hpp"
#include "benchmarks/packing/silo_mesh.hpp"
#include "dem/io/job/read_job.hpp"
#include "dem/measure/statistics.hpp"
#include "dem/packing/generate.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {
namespace {

namespace fs = std::filesystem;
using Flags = std::vector<std::pair<std::string_view, std::string>>;

constexpr int seeds = 3;

struct Case {
  std::string name;
  /// Of a free bed.
  std::optional<double> solid_fraction;
  Flags flags;
};

std::vector<Case> gpu_cases(const fs::path& silo) {
  const auto graded = [](const char* sizes, const char* count) {
    return Flags{{"sizes", sizes}, {"by", "mass"}, {"count", count}};
  };
  const std::string sand = GRAINPACK_DATA_DIR "/ottawa_f65.csv";
  return {
      {"1e4 equal", 0.62, {{"count", "1e4"}}},
      {"1e6 equal", 0.62, {{"count", "1e6"}}},
      {"1e7 equal", 0.62, {{"count", "1e7"}}},
      {"1e6 Ottawa sand", 0.62, {{"sieve", sand}, {"count", "1e6"}}},
      {"1e6, size ratio 10", 0.66, graded("loguniform:1,10", "1e6")},
      {"1e7, size ratio 10", 0.66, graded("loguniform:1,10", "1e7")},
      {"3e6, size ratio 100", 0.70, graded("loguniform:1,100", "3e6")},
      {"3e7, size ratio 100", 0.70, graded("loguniform:1,100", "3e7")},
      {"1e6 in 1e5 triangles", 0.58, {{"mesh", silo}, {"diameter", "0.998"}}},
      {"1e7 in 1e5 triangles", 0.58, {{"mesh", silo}, {"diameter", "0.4632"}}},
      {"1e6 jammed", {}, {{"count", "1e6"}}},
      {"1e6 dense, ratio 2", {}, {{"count", "1e6"}, {"sizes", "uniform:1,2"}, {"state", "dense"}}}};
}

Job job_of(const Case& job_case) {
  Settings settings;
  for (const auto& [name, value] : job_case.flags) {
    settings.set(*std::ranges::find(pack_options(), name, &Option::name),
                 {{value}, std::string(name)});
  }
  Job job = read_job(settings, [](const std::string&) {});
  job.solid_fraction = job_case.solid_fraction;
  return job;
}

Statistics check(const Packing& packing, std::optional<double> solid_fraction, lm::Executor& exec) {
  Statistics statistics = measure_and_check(packing, exec);
  if (solid_fraction && std::abs(statistics.solid_fraction - *solid_fraction) > 1e-6) {
    throw std::runtime_error("the packing misses its solid fraction");
  }
  return statistics;
}

/// Prints a row, and returns the median of the seconds from the options to the packing in memory.
double time_case(const Case& job_case, lm::Backend backend) {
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
    count = generated.packing.count();
    sweeps += generated.run.inner_iterations;
    bytes = std::max<double>(bytes, exec->peak_bytes());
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
  return whole[seeds / 2];
}

void print_heading(const lm::Executor& exec) {
  fmt::print("\n{}, median of {} seeds\n{:<22} {:>9} {:>8} {:>8} {:>8} {:<18} {:>8} {:>7} {:>11}\n",
             exec.description(), seeds, "job", "grains", "fraction", "contacts", "solve s",
             "(range)", "whole s", "sweeps", "bytes/grain");
}

void on_one_core(const fs::path& folder) {
  const auto exec = lm::make_executor(lm::Backend::serial);
  print_heading(*exec);
  time_case({"1e4 jammed", {}, {{"count", "1e4"}}}, lm::Backend::serial);
  constexpr double solid_fraction = 0.62;
  const Case job_case{"1e5 equal", solid_fraction, {{"count", "1e5"}}};
  const double seconds = time_case(job_case, lm::Backend::serial);
  const auto peer = pack_with_lammps(100'000, solid_fraction, folder);
  if (!peer) return fmt::print("LAMMPS (lmp) is not installed, and is left out.\n");
  check(peer->packing, job_case.solid_fraction, *exec);
  fmt::print("LAMMPS takes {:.1f} s for the same job, {:.1f} times as long.\n", peer->seconds,
             peer->seconds / seconds);
}

void on_the_gpu(const fs::path& folder) {
  try {
    print_heading(*lm::make_executor(lm::Backend::cuda));
  } catch (const lm::BackendUnavailable& error) {
    return fmt::print("\nThe GPU jobs are left out, as {}.\n", error.what());
  }
  write_silo(folder / "silo.stl");
  for (const Case& job_case : gpu_cases(folder / "silo.stl"))
    time_case(job_case, lm::Backend::cuda);
}

}  // namespace
}  // namespace grainpack

int main(int argc, char** argv) {
  using namespace grainpack;
  const std::string_view part = argc == 2 ? argv[1] : "";
  if (argc > 1 && part != "cpu" && part != "gpu") {
    fmt::print(stderr, "usage: packing_benchmark [cpu|gpu]\n");
    return 2;
  }
  const fs::path folder =
      fs::temp_directory_path() / fmt::format("grainpack-benchmark-{}", getpid());
  fs::create_directory(folder);
  int status = 0;
  try {
    if (part != "gpu") on_one_core(folder);
    if (part != "cpu") on_the_gpu(folder);
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    status = 1;
  }
  fs::remove_all(folder);
  return status;
}
