// Times a job in this process, or as a command. Both check each packing, and throw if one is bad.
#pragma once

#include <filesystem>

#include "dem/measure/statistics.hpp"

namespace grainpack {

using Flags = std::vector<std::pair<std::string_view, std::string>>;

struct Case {
  std::string name;
  /// Of a free bed.
  std::optional<double> solid_fraction;
  Flags flags;
  int seeds = 3;
};

Statistics check(const Packing& packing, std::optional<double> solid_fraction, lm::Executor& exec);

void print_heading(const lm::Executor& exec);
/// Prints a row, and returns the median of the solve's seconds. A job that does not fit in memory
/// is left out.
std::optional<double> time_case(const Case& job_case, lm::Backend backend);

/// Runs the `grainpack` beside this program with a .vtp file as its output, prints a row, and
/// returns the median of its seconds.
double time_command(const Case& job_case, lm::Backend backend, const std::filesystem::path& folder);

/// The bytes per second of the step's declared work on the GPU.
double step_rate(const Case& job_case);

}  // namespace grainpack
