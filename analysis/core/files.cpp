#include "analysis/core/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

namespace meparalel {

void write_file(const std::filesystem::path& path, std::string_view text) {
  namespace fs = std::filesystem;
  // A device or a link is written through, not replaced.
  const bool direct = fs::is_symlink(path) || (fs::exists(path) && !fs::is_regular_file(path));
  const fs::path draft =
      direct ? path : fs::path(fmt::format("{}.{}.part", path.string(), getpid()));
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (file && (direct || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  const std::string cause = std::strerror(errno);
  if (!direct) std::remove(draft.c_str());
  throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace meparalel
