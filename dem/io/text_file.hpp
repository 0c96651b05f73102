#pragma once

#include <filesystem>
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

}  // namespace grainpack
