#pragma once

#include <filesystem>
#include <string_view>

namespace meparalel {

/// Leaves an earlier file whole if it fails. Throws std::runtime_error.
void write_file(const std::filesystem::path& path, std::string_view text);

/// Whether writing to one would change the other. A device or a pipe can take both.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// A new folder under TMPDIR, which goes with this object. Its path is absolute.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace meparalel
