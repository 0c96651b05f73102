// The commands of the program. Each throws on failure; main turns that into an exit status.
#pragma once

#include <filesystem>

#include "dem/io/job/settings.hpp"

namespace grainpack::cli {

struct Arguments {
  /// The job file's, overridden by the flags.
  Settings settings;
  /// The file named on the command line, if any.
  std::filesystem::path file;
};

void pack(const Arguments& arguments);
void sizes(const Arguments& arguments);
void inspect(const Arguments& arguments);
void convert(const Arguments& arguments);
void speedup(const Arguments& arguments);

}  // namespace grainpack::cli
