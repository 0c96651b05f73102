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

/// Its name, from a command, because a process that has opened the GPU shortens the start of every
/// other one. Throws InputError if the back end is unavailable.
std::string processor_of(lm::Backend backend);

/// Starts a table in Markdown, under the processor's name.
void start_table(lm::Backend backend, const std::vector<std::string_view>& columns);
void print_row(const std::vector<std::string>& cells);
/// With three digits.
std::string rounded(double number);

/// Starts the table whose rows `time_case` prints.
void start_solves(lm::Backend backend);
/// Returns the median of the solve's seconds. A job that does not fit in memory is left out.
std::optional<double> time_case(const Case& job_case, lm::Backend backend);

enum class Output { packing, summary };

/// The same for the `grainpack` beside this program, and its whole seconds. It leaves `bed.json` in
/// the folder, and any packing as `bed.vtp`.
void start_commands(lm::Backend backend);
double time_command(const Case& job_case, lm::Backend backend, const std::filesystem::path& folder,
                    Output output = Output::packing);

/// The median of the CPU seconds in which one thread inspects a file.
double time_inspection(const std::filesystem::path& file);

/// Runs so many copies of the command at once on the CPU, and returns the median of the seconds
/// until all have ended.
double time_side_by_side(const Case& job_case, int jobs, const std::filesystem::path& folder);

/// The bytes per second of the step's declared work on the GPU.
double step_rate(const Case& job_case);

/// Times three species round 100 obstacles, and a plain bed of as many grains with the same grading
/// and solid fraction, in turns.
void time_mixture(Index count, lm::Backend backend, const std::filesystem::path& folder);

/// Writes a cone under a barrel of diameter 100, open at both ends, as a binary STL file of
/// 100,000 triangles. Its volume is about 900,000.
void write_silo(const std::filesystem::path& path);

}  // namespace grainpack
