#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/core/files.hpp"

namespace grainpack::timing {

using meparalel::TemporaryFolder;

struct Exit {
  /// After a signal, 128 plus its number, as in a shell.
  int status = 0;
  /// From before the start to after the exit.
  double seconds = 0;
  std::string output;
  std::string errors;
};

/// Runs a program to its end, with no shell and no input. Throws if it cannot be started.
Exit run_program(const std::filesystem::path& program, std::vector<std::string> arguments);

}  // namespace grainpack::timing
