#pragma once

#include "dem/files/text_file.hpp"
#include "dem/options/outputs.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

/// What a writer puts into a temporary file of this name.
inline std::string bytes_of_file(const char* name, const Outputs::Write& write) {
  // The largest bed takes about 13 GiB.
  constexpr std::int64_t most_bytes = std::int64_t{16} << 30;
  const lm::TemporaryFolder folder;
  write(folder.path() / name);
  return read_file(folder.path() / name, most_bytes);
}

}  // namespace grainpack
