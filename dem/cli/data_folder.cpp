#include "dem/cli/data_folder.hpp"

#include <fmt/format.h>

namespace grainpack::cli {

std::filesystem::path data_folder() {
  namespace fs = std::filesystem;
  fs::path folder =
      fs::weakly_canonical(fs::canonical("/proc/self/exe").parent_path() / GRAINPACK_BIN_TO_DATA);
  if (!fs::is_directory(folder)) {
    throw std::runtime_error(
        fmt::format("{} is missing; the program was copied without its data", folder.string()));
  }
  return folder;
}

}  // namespace grainpack::cli
