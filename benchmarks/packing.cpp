// Prints the tables of docs/performance.md and docs/method/performance-by-kind.md, and checks every
// packing.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "benchmarks/packing/peers.hpp"
#include "benchmarks/packing/timed_case.hpp"
#include "dem/model/errors.hpp"
#include "dem/protocols/generate.hpp"
#include "lm_optimizer/exec/buffer.hpp"
#include "lm_optimizer/platform/files.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {
namespace {

namespace fs = std::filesystem;

constexpr const char* sand = GRAINPACK_SOURCE_DIR "/data/ottawa_f65.csv";

Case equal_spheres(const std::string& count, int seeds = 3) {
  return {count + " equal", 0.62, {{"count", count}}, seeds};
}

Case free_sand() { return {"1e6 of Ottawa sand", 0.62, {{"sieve", sand}, {"count", "1e6"}}}; }

/// At 100 kPa.
Case quartz_sand(const std::string& name, const std::string& count, Flags more = {},
                 const char* friction = "0.5") {
  more.insert(more.end(), {{"sieve", sand},
                           {"count", count},
                           {"young", "7e10"},
                           {"friction", friction},
                           {"state", "stressed"},
                           {"stress", "1e5"}});
  return {fmt::format("{} {}", count, name), {}, more};
}

std::vector<Case> gpu_cases(const fs::path& silo) {
  const auto graded = [](const char* sizes, const char* count) {
    return Flags{{"sizes", sizes}, {"by", "mass"}, {"count", count}};
  };
  Case stressed = quartz_sand("of that sand, `stressed`", "1e6", {}, "0");
  stressed.seeds = 1;
  return {equal_spheres("1e4"),
          equal_spheres("1e6"),
          equal_spheres("1e7"),
          equal_spheres("1e8", 1),
          {"1e6, `loguniform:1,10` by mass", 0.66, graded("loguniform:1,10", "1e6")},
          {"1e7, the same", 0.66, graded("loguniform:1,10", "1e7")},
          {"3e6, `loguniform:1,100` by mass", 0.70, graded("loguniform:1,100", "3e6")},
          {"3e7, the same", 0.70, graded("loguniform:1,100", "3e7"), 1},
          {"1e6 equal, in 100,000 triangles", 0.58, {{"mesh", silo}, {"diameter", "0.998"}}},
          {"1e7, the same", 0.58, {{"mesh", silo}, {"diameter", "0.4632"}}},
          free_sand(),
          stressed,
          {"1e6 of `uniform:1,2`, `dense`",
           {},
           {{"count", "1e6"}, {"sizes", "uniform:1,2"}, {"state", "dense"}},
           1},
          {"1e6 of 5 mm, `settled` in a 0.45 m cylinder",
           {},
           {{"count", "1e6"}, {"diameter", "5mm"}, {"cylinder", "0.45,auto"}, {"state", "settled"}},
           1}};
}

/// Equal spheres from loose to jammed: 1e6 of them on the GPU, or else 1e4 on one core.
void towards_jamming(lm::Backend backend) {
  const std::string count = backend == lm::Backend::cuda ? "1e6" : "1e4";
  start_solves(backend);
  for (const double fraction : {0.3, 0.55, 0.60, 0.625, 0.63, 0.64, 0.642})
    time_case({count + " `free`", fraction, {{"count", count}}}, backend);
  time_case({count + " `jammed`", {}, {{"count", count}}}, backend);
}

void report_peer(const char* name, const std::optional<PeerResult>& peer, const Case& job_case,
                 double own_seconds) {
  if (!peer) return fmt::print("\n{} is not installed, and is left out.\n", name);
  check(peer->packing, job_case.solid_fraction, *lm::make_executor(lm::Backend::cpu));
  fmt::print("\n{} takes {} s for {}, which is {} times as long.\n", name, rounded(peer->seconds),
             job_case.name, rounded(peer->seconds / own_seconds));
}

using Peer = std::optional<PeerResult> (*)(Index count, double solid_fraction,
                                           const fs::path& folder);

/// The two programs take turns, since the speed of a shared machine drifts.
void against_lammps(const Case& job_case, Peer lammps, const fs::path& folder) {
  std::array<double, 5> ratios{};
  for (double& ratio : ratios) {
    start_commands(lm::Backend::serial);
    const double seconds = time_command(job_case, lm::Backend::serial, folder);
    const auto peer = lammps(*job_of(job_case).count, *job_case.solid_fraction, folder);
    report_peer("LAMMPS", peer, job_case, seconds);
    if (!peer) return;
    ratio = peer->seconds / seconds;
  }
  std::ranges::sort(ratios);
  fmt::print("\nThe median of those ratios is {}.\n", rounded(ratios[ratios.size() / 2]));
}

void on_one_core(const fs::path& folder) {
  towards_jamming(lm::Backend::serial);
  against_lammps(equal_spheres("1e5"), pack_with_lammps, folder);
  start_commands(lm::Backend::serial);
  time_command(equal_spheres("1e6", 1), lm::Backend::serial, folder);
  fmt::print("\nInspecting that bed takes {} s of CPU time.\n",
             rounded(time_inspection(folder / "bed.vtp")));
}

/// 1e6 grains on the GPU, or else 3,000 on one core. Returns the seconds of the loosest bed.
std::optional<double> with_friction(lm::Backend backend) {
  const bool on_gpu = backend == lm::Backend::cuda;
  const std::string count = on_gpu ? "1e6" : "3000";
  start_solves(backend);
  const std::optional<double> loosest =
      time_case(quartz_sand("`stressed`, the loosest", count), backend);
  time_case(quartz_sand("`stressed`, void ratio 0.6", count, {{"void-ratio", "0.6"}}), backend);
  time_case({count + " `settled`, the loosest",
             {},
             {{"sieve", sand},
              {"count", count},
              {"friction", "0.5"},
              {"state", "settled"},
              {"cylinder", on_gpu ? "20mm,auto" : "3mm,auto"}},
             on_gpu ? 1 : 3},
            backend);
  return loosest;
}

void against_lammps_with_friction(const fs::path& folder) {
  const double seconds = with_friction(lm::Backend::serial).value();
  const Job dilute = job_of({"", 0.3, {{"sieve", sand}, {"count", "3000"}, {"unit", "m"}}});
  const auto peer = consolidate_with_lammps(
      generate(dilute, *lm::make_executor(lm::Backend::serial)).packing, folder);
  if (!peer) return fmt::print("\nLAMMPS is not installed, and is left out.\n");
  fmt::print("It takes {:.1f} s for the loosest bed, {:.0f} times as long.\n", *peer,
             *peer / seconds);
}

/// 1e6 bodies on the GPU, or else 20,000 on one core. The loaded beds have a tenth of that.
void with_shapes(lm::Backend backend) {
  const bool on_gpu = backend == lm::Backend::cuda;
  const std::string count = on_gpu ? "1e6" : "2e4";
  const std::string fewer = on_gpu ? "1e5" : "2000";
  start_solves(backend);
  for (const auto& [shape, fraction] :
       {std::pair("dimer:1.4", 0.68), std::pair("rod:3", 0.54), std::pair("cylinder:1", 0.6),
        std::pair("capsule:1.5", 0.68), std::pair("ellipsoid:1.25,1,0.8", 0.7),
        std::pair("cube", 0.62)})
    time_case({fmt::format("{} of `{}`", count, shape),
               fraction,
               {{"count", count}, {"shape", shape}},
               1},
              backend);
  time_case(
      {fewer + " of those dimers, `jammed`", {}, {{"count", fewer}, {"shape", "dimer:1.4"}}, 1},
      backend);
  time_case({fewer + " of those ellipsoids, `jammed`",
             {},
             {{"count", fewer}, {"shape", "ellipsoid:1.25,1,0.8"}},
             1},
            backend);
  time_case(
      quartz_sand("of those dimers, `stressed` with friction", fewer, {{"shape", "dimer:1.4"}}),
      backend);
}

void shapes_on_one_core(const fs::path& folder) {
  against_lammps({"2e4 dimers", 0.68, {{"count", "2e4"}, {"shape", "dimer:1.4"}}},
                 pack_dimers_with_lammps, folder);
  with_shapes(lm::Backend::serial);
}

void on_all_threads(const fs::path& /*folder*/) {
  const auto time_on = [](lm::Backend backend) {
    start_solves(backend);
    return time_case(equal_spheres("1e6", 1), backend);
  };
  const std::optional<double> one = time_on(lm::Backend::serial);
  const std::optional<double> all = time_on(lm::Backend::cpu);
  if (one && all) fmt::print("\nAll threads are {:.1f} times as fast as one.\n", *one / *all);
}

void on_a_busy_machine(const fs::path& folder) {
  const auto exec = lm::make_executor(lm::Backend::cpu);
  start_table(lm::Backend::cpu,
              {"Job", "Commands at once", "`--threads 1`, s", "Default, s", "Ratio"});
  for (const Case& job_case :
       {Case{"3000 `jammed`", {}, {{"count", "3000"}}}, equal_spheres("2e4")}) {
    Case on_one = job_case;
    on_one.flags.emplace_back("threads", "1");
    for (const int jobs : {1, exec->threads() + 1}) {
      const double one = time_side_by_side(on_one, jobs, folder);
      const double all = time_side_by_side(job_case, jobs, folder);
      print_row({job_case.name, fmt::to_string(jobs), rounded(one), rounded(all),
                 fmt::format("{:.2f}", all / one)});
    }
  }
}

/// The bytes read and written per second, in the best of several copies of a gibibyte.
double copy_rate() {
  const auto exec = lm::make_executor(lm::Backend::cuda);
  lm::Buffer<std::byte> from(*exec, 1 << 30);
  lm::Buffer<std::byte> to(*exec, from.size());
  from.zero();
  double best = 0;
  for (int round = 0; round < 20; ++round) {
    const lm::Stopwatch stopwatch;
    exec->copy(to.data(), from.data(), from.size());
    best = std::max(best, 2.0 * from.size() / stopwatch.seconds());
  }
  return best;
}

bool has_gpu() try {
  processor_of(lm::Backend::cuda);
  return true;
} catch (const InputError&) {
  fmt::print("\nThe GPU jobs are left out.\n");
  return false;
}

void shapes_on_the_gpu(const fs::path& /*folder*/) { with_shapes(lm::Backend::cuda); }

void mixture_on_one_core(const fs::path& folder) {
  time_mixture(100'000, lm::Backend::serial, folder);
}

void mixture_on_the_gpu(const fs::path& folder) {
  time_mixture(1'000'000, lm::Backend::cuda, folder);
}

void jamming_on_the_gpu(const fs::path& /*folder*/) { towards_jamming(lm::Backend::cuda); }
void friction_on_the_gpu(const fs::path& /*folder*/) { with_friction(lm::Backend::cuda); }

void commands_on_the_gpu(const fs::path& folder) {
  start_commands(lm::Backend::cuda);
  Case in_sand = free_sand();
  in_sand.seeds = 5;
  for (const Case& job_case :
       {equal_spheres("1e4", 5), equal_spheres("1e6", 5), in_sand, equal_spheres("1e7")})
    time_command(job_case, lm::Backend::cuda, folder);
  Case largest = equal_spheres("1e8", 1);
  largest.name += ", to the summary only";
  try {
    time_command(largest, lm::Backend::cuda, folder, Output::summary);
  } catch (const InputError&) {
    print_row({largest.name, "left out: it needs 55 GB"});
  }
}

void against_jax_md(const fs::path& folder) {
  for (const char* count : {"1e5", "1e6"}) {
    const Case job_case = equal_spheres(count);
    start_solves(lm::Backend::cuda);
    const double seconds = time_case(job_case, lm::Backend::cuda).value();
    report_peer("JAX-MD",
                pack_with_jax_md(*job_of(job_case).count, *job_case.solid_fraction, folder),
                job_case, seconds);
  }
}

void on_the_gpu(const fs::path& folder) {
  start_solves(lm::Backend::cuda);
  write_silo(folder / "silo.stl");
  for (const Case& job_case : gpu_cases(folder / "silo.stl"))
    time_case(job_case, lm::Backend::cuda);
  const double step = step_rate(equal_spheres("1e7"));
  const double copy = copy_rate();
  fmt::print(
      "\nAt 1e7, the sweeps move {:.2f} TB/s of needed bytes, {:.0f}% of a copy's {:.2f} TB/s.\n",
      step / 1e12, 100 * step / copy, copy / 1e12);
}

struct Part {
  std::string_view name;
  void (*run)(const fs::path& folder);
};

constexpr std::array parts{
    Part{"cpu", on_one_core}, Part{"friction", against_lammps_with_friction},
    Part{"shapes", shapes_on_one_core}, Part{"threads", on_all_threads},
    Part{"busy", on_a_busy_machine},
    // Before this process opens the GPU.
    Part{"gpu-commands", commands_on_the_gpu}, Part{"gpu", on_the_gpu},
    Part{"gpu-peer", against_jax_md}, Part{"gpu-jamming", jamming_on_the_gpu},
    Part{"gpu-friction", friction_on_the_gpu}, Part{"gpu-shapes", shapes_on_the_gpu},
    Part{"mixture", mixture_on_one_core}, Part{"gpu-mixture", mixture_on_the_gpu}};

}  // namespace
}  // namespace grainpack

int main(int argc, char** argv) {
  using namespace grainpack;
  const std::string_view asked = argc == 2 ? argv[1] : "";
  if (argc > 1 && std::ranges::find(parts, asked, &Part::name) == parts.end()) {
    std::array<std::string_view, parts.size()> names;
    std::ranges::transform(parts, names.begin(), &Part::name);
    fmt::print(stderr, "usage: packing_benchmark [{}]\n", fmt::join(names, "|"));
    return 2;
  }
  const lm::TemporaryFolder temporary;
  int status = 0;
  try {
    for (const Part& part : parts) {
      if ((asked.empty() || asked == part.name) && (!part.name.starts_with("gpu") || has_gpu()))
        part.run(temporary.path());
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    status = 1;
  }
  return status;
}
