#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "dem/options/settings.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// What a command is given.
struct Arguments {
  /// The job file's, overridden by the flags.
  Settings settings;
  /// The file named on the command line, if any.
  std::filesystem::path file;
};

/// What is left of a run that made or read a packing.
struct Outcome {
  PackingReport report;
  /// The names of the files.
  std::vector<std::string> written;
  /// Of a packing that was made.
  std::optional<double> total_seconds;
  /// The profile for a terminal, if an option asked for one.
  std::string profile;
};

}  // namespace grainpack
