// The parts of the packing benchmark. A job is timed in this process or as a command, and each
// packing is checked.
#pragma once

#include <filesystem>
#include <optional>

#include "dem/job/job.hpp"
#include "dem/job/packing.hpp"
#include "dem/measure/statistics.hpp"

namespace grainpack {

using Flags = std::vector<std::pair<std::string_view, std::string>>;

struct Case {
  std::string name;
  /// Of a free bed.
  std::optional<double> solid_fraction;
  /// The first may be "job", with a job file, unless the case is run as a command.
  Flags flags;
  int seeds = 3;
};

Job job_of(const Case& job_case);

Statistics check(const Packing& packing, std::optional<double> solid_fraction, lm::Executor& exec);

void print_heading(const lm::Executor& exec);
/// Prints a row, and returns the median of the solve's seconds. A job that does not fit in memory
/// is left out.
std::optional<double> time_case(const Case& job_case, lm::Backend backend);

/// Runs the `grainpack` beside this program with a .vtp file as its output, prints a row, and
/// returns the median of its seconds.
double time_command(const Case& job_case, lm::Backend backend, const std::filesystem::path& folder);

/// Runs so many copies of the command at once on the CPU, and returns the median of the seconds
/// until all have ended.
double time_side_by_side(const Case& job_case, int jobs, const std::filesystem::path& folder);

/// The bytes per second of the step's declared work on the GPU.
double step_rate(const Case& job_case);

struct PeerResult {
  Packing packing;
  double seconds = 0;
};

/// Has LAMMPS's conjugate-gradient minimiser separate spheres of diameter 1 in a periodic cube,
/// working in `folder`. Returns nothing if the program `lmp` is not installed.
std::optional<PeerResult> pack_with_lammps(Index count, double solid_fraction,
                                           const std::filesystem::path& folder);

/// The same for dimers of ratio 1.4, as rigid bodies.
std::optional<PeerResult> pack_dimers_with_lammps(Index count, double solid_fraction,
                                                  const std::filesystem::path& folder);

/// Has LAMMPS compress a dilute periodic bed of quartz, in metres, to 100 kPa with friction 0.5,
/// until its unbalanced force ratio is under 1e-3. Prints its void ratio, and returns its seconds,
/// or nothing as above.
std::optional<double> consolidate_with_lammps(const Packing& dilute,
                                              const std::filesystem::path& folder);

/// Times three species round 100 obstacles, and a plain bed of as many grains with the same grading
/// and solid fraction, in turns.
void time_mixture(Index count, lm::Backend backend, const std::filesystem::path& folder);

/// Writes a cone under a barrel of diameter 100, open at both ends, as a binary STL file of
/// 100,000 triangles. Its volume is about 900,000.
void write_silo(const std::filesystem::path& path);

}  // namespace grainpack
