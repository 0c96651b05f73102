#include "dem/io/text_file.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "dem/model/errors.hpp"

namespace grainpack {

std::string read_file(const std::filesystem::path& path, std::int64_t byte_limit) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  // In blocks, because a pipe has no size to ask for.
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    if (std::ssize(bytes) > byte_limit) {
      throw InputError(fmt::format("{} is larger than the limit of {} MiB for this kind of file",
                                   path.string(), byte_limit >> 20));
    }
  }
  if (!file.eof()) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
  }
  return bytes;
}

std::string read_text_file(const std::filesystem::path& path, std::int64_t byte_limit) {
  std::string text = read_file(path, byte_limit);
  if (text.find('\0') != std::string::npos) {
    throw InputError(fmt::format("{} is binary or UTF-16; save it as UTF-8 text", path.string()));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace grainpack
