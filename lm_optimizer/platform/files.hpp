// Output that never damages an existing file.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

namespace lm {

/// Whether to wait for the disk, so that the file outlasts a crash of the machine.
enum class Flush { lazily, to_disk };

/// A name beside a file, for what is to take its place. The draft goes with this object, or with
/// `discard_unfinished_file`. Failures throw std::system_error.
class Draft {
 public:
  /// Links are followed. Processes that fill one draft together all give the first one's `name`.
  explicit Draft(const std::filesystem::path& target, const std::string& name = {});
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& path() const { return path_; }
  void fill(const std::function<void(std::ostream&)>& write) const;
  /// Replaces the target, whose permissions stay.
  void commit() const;

  static bool is_name(const std::string& name);

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
};

/// The file behind any links. Empty for what must be written directly: a device, a pipe or an open
/// stream.
std::filesystem::path replaceable_file(const std::filesystem::path& path);

/// Lets `write` fill a temporary file, which then takes the place of `path`. If anything throws,
/// `path` is as before. A device, a pipe or an open stream is written directly.
void write_file(const std::filesystem::path& path,
                const std::function<void(const std::filesystem::path&)>& write,
                Flush flush = Flush::lazily);

/// As `write_file`, through a stream whose errors are checked.
void write_stream(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write, Flush flush = Flush::lazily);

inline void write_text(const std::filesystem::path& path, std::string_view text) {
  write_stream(path, [&](std::ostream& out) { out << text; });
}

/// Why the file could not be written, or an empty text. Leaves nothing behind.
std::string obstacle_to_writing(const std::filesystem::path& path);

/// For a signal handler that ends the program: deletes the drafts of a write under way.
void discard_unfinished_file();

/// Whether the path is /dev/stdout, or another name for it.
bool is_standard_output(const std::filesystem::path& path);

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

}  // namespace lm
