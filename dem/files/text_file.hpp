#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace grainpack {

/// A file to read. One whose name ends in .gz is unpacked as it is read.
struct InputFile {
  /// Not explicit, since most callers have only a path.
  InputFile(std::filesystem::path name, std::string text_encoding = {})
      : path(std::move(name)), encoding(std::move(text_encoding)) {}

  std::filesystem::path path;
  /// From --encoding, as iconv names it. Without one, the bytes are taken as UTF-8.
  std::string encoding;
};

/// The path without a closing .gz, whose extension tells the format.
std::filesystem::path unpacked_name(const std::filesystem::path& path);

/// 0 unless the path names an ordinary file.
std::int64_t known_length(const std::filesystem::path& path);

/// The whole file. Throws InputError if it cannot be read, or is longer than `byte_limit` or the
/// free memory.
std::string read_file(const std::filesystem::path& path, std::int64_t byte_limit);

/// As `read_file`, in UTF-8 and less a byte-order mark. Text with NUL bytes is refused.
std::string read_text_file(const InputFile& file, std::int64_t byte_limit);

bool is_utf8(std::string_view text);

/// The end for a message that refuses `text`. It is empty unless the encoding may be the cause.
std::string_view encoding_hint(std::string_view text);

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
  /// Fills a block, and returns the number of bytes, which is less only at the end.
  std::function<std::size_t(char*)> fill_;
  bool at_end_ = false;
  std::string held_;
  std::size_t next_ = 0;
};

}  // namespace grainpack
