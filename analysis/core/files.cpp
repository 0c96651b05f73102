#include "analysis/core/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <system_error>

namespace meparalel {

namespace fs = std::filesystem;

void write_file(const std::filesystem::path& path, std::string_view text) {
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

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  if (fs::is_other(a, missing)) return false;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(a), missing);
  return fs::equivalent(a, b, missing) ||
         (!resolved.empty() && resolved == fs::weakly_canonical(fs::absolute(b), missing));
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / "grainpack-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace meparalel
