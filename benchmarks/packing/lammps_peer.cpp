#include "benchmarks/packing/timed_case.hpp"

#include <fmt/format.h>

#include <fstream>

#include "lm_optimizer/platform/files.hpp"
#include "lm_optimizer/platform/process.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {
namespace {

/// As in grainpack, the spheres are a little too large, so that a loose tolerance leaves no
/// overlap.
constexpr double inflated = 1.001;
constexpr int table_rows = 2000;

void write_springs(std::ostream& out) {
  out << fmt::format("SPRING\nN {}\n\n", table_rows);
  for (int row = 1; row <= table_rows; ++row) {
    const double distance = inflated * row / table_rows;
    const double overlap = inflated - distance;
    out << fmt::format("{} {} {} {}\n", row, distance, overlap * overlap / 2, overlap);
  }
}

void write_deck(std::ostream& out, Index count, double side) {
  out << fmt::format(
      "region cube block 0 {1} 0 {1} 0 {1}\n"
      "create_box 1 cube\n"
      "create_atoms 1 random {0} 1 cube\n"
      "mass 1 1\n"
      "pair_style table spline {2}\n"
      "pair_coeff 1 1 springs.table SPRING\n"
      "neighbor 0.2 bin\n"
      "neigh_modify every 1 delay 0\n"
      // A minimisation does not sort its atoms, and this run of no steps does.
      "atom_modify sort 1 1.5\n"
      "run 0 post no\n"
      "min_modify line quadratic norm max\n"
      "minimize 0 2e-4 1000000 10000000\n"
      "write_dump all custom centres.dump x y z modify header no format float %.17g\n",
      count, side, table_rows);
}

}  // namespace

std::optional<PeerResult> pack_with_lammps(Index count, double solid_fraction,
                                           const std::filesystem::path& folder) {
  const double side = std::cbrt(count * grain_volume(1, 3) / solid_fraction);
  lm::write_stream(folder / "springs.table", write_springs);
  lm::write_stream(folder / "in.pack", [&](std::ostream& out) { write_deck(out, count, side); });

  const lm::Stopwatch stopwatch;
  const int status =
      lm::run_process({.command = {"env", "-C", folder, "lmp", "-in", "in.pack", "-screen", "none"},
                       .variables = {"OMP_NUM_THREADS=1"},
                       .errors = "/dev/null"});
  PeerResult result{.seconds = stopwatch.seconds()};
  constexpr int not_found = 127;
  if (status == not_found) return std::nullopt;

  Packing& packing = result.packing;
  packing.container.bounds = {.high = {side, side, side}, .periodic = {true, true, true}};
  std::ifstream centres(folder / "centres.dump");
  for (Vec3 centre; centres >> centre.x >> centre.y >> centre.z;)
    packing.grains.push_back({centre, 0.5});
  if (status != 0 || packing.count() != count) throw std::runtime_error("LAMMPS failed");
  return result;
}

}  // namespace grainpack
