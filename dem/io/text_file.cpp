#include "dem/io/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "dem/model/errors.hpp"

namespace grainpack {

namespace {

[[noreturn]] void refuse_length(const std::filesystem::path& path, std::int64_t byte_limit) {
  throw InputError(fmt::format("{} is larger than the limit of {} MiB for this kind of file",
                               path.string(), byte_limit >> 20));
}

/// A pipe has no size to ask for, so this reads in blocks, and shows each to `check`.
template <class Check>
std::string read_blocks(const std::filesystem::path& path, std::int64_t byte_limit, Check check) {
  const std::int64_t length = known_length(path);
  if (length > byte_limit) refuse_length(path, byte_limit);
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  try {
    bytes.reserve(length);
    while (file.read(block.data(), block.size()) || file.gcount() > 0) {
      check(std::string_view(block.data(), file.gcount()));
      bytes.append(block.data(), file.gcount());
      if (std::ssize(bytes) > byte_limit) refuse_length(path, byte_limit);
    }
  } catch (const std::bad_alloc&) {
    throw InputError(fmt::format("{} is larger than the free memory", path.string()));
  }
  if (!file.eof()) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  return bytes;
}

}  // namespace

std::int64_t known_length(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t length = file_size(path, error);
  return error ? 0 : static_cast<std::int64_t>(length);
}

std::string read_file(const std::filesystem::path& path, std::int64_t byte_limit) {
  return read_blocks(path, byte_limit, [](std::string_view) {});
}

std::string read_text_file(const std::filesystem::path& path, std::int64_t byte_limit) {
  std::string text = read_blocks(path, byte_limit, [&](std::string_view block) {
    if (block.find('\0') == std::string_view::npos) return;
    throw InputError(fmt::format("{} is binary or UTF-16; save it as UTF-8 text", path.string()));
  });
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace grainpack
