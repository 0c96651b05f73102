#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace grainpack {

/// 0 unless the path names an ordinary file.
std::int64_t known_length(const std::filesystem::path& path);

/// The whole file. Throws InputError if it cannot be read, or is longer than `byte_limit` or the
/// free memory.
std::string read_file(const std::filesystem::path& path, std::int64_t byte_limit);

/// As `read_file`, less a UTF-8 byte-order mark. Text with NUL bytes is refused.
std::string read_text_file(const std::filesystem::path& path, std::int64_t byte_limit);

/// Throws InputError if a table has more rows of numbers than a job may have grains. This takes one
/// quick pass and next to no memory. Pipes get past it, so the parsers count too.
void check_row_count(const std::filesystem::path& path);

/// Reads a file from the front, and holds only a block of it. A view lasts until the next call.
/// Throws InputError as `read_file` does.
class FileReader {
 public:
  FileReader(std::filesystem::path path, std::int64_t byte_limit);

  /// So many bytes, or all that are left.
  std::string_view peek(std::size_t count);
  std::string_view take(std::size_t count);
  /// Without its line break. Empty at the end.
  std::string_view line();
  bool ended() { return peek(1).empty(); }

 private:
  /// False at the end of the file.
  bool read_block();

  std::filesystem::path path_;
  std::int64_t byte_limit_;
  std::int64_t bytes_read_ = 0;
  std::ifstream file_;
  std::string held_;
  std::size_t next_ = 0;
};

}  // namespace grainpack
