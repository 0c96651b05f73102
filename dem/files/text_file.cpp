#include "dem/files/text_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"

namespace grainpack {

namespace {

[[noreturn]] void refuse_length(const std::filesystem::path& path, std::int64_t byte_limit) {
  throw InputError(fmt::format("{} is larger than the limit of {} MiB for this kind of file",
                               path.string(), byte_limit >> 20));
}

/// Large enough that reading a block costs little beside using it, and small enough for the cache.
constexpr std::size_t block_bytes = 1 << 16;

/// A pipe has no size to ask for, so this reads in blocks, and shows each to `check`.
template <class Check>
std::string read_blocks(const std::filesystem::path& path, std::int64_t byte_limit,
                        Check check) try {
  FileReader file(path, byte_limit);
  std::string bytes;
  bytes.reserve(known_length(path));
  while (!file.ended()) {
    const std::string_view block = file.take(block_bytes);
    check(block);
    bytes += block;
  }
  return bytes;
} catch (const std::bad_alloc&) {
  throw InputError(fmt::format("{} is larger than the free memory", path.string()));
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

void check_row_count(const std::filesystem::path& path) {
  if (known_length(path) <= 2 * limits::grains) return;
  FileReader file(path, known_length(path));
  std::int64_t rows = 0;
  // Blocks overlap by one byte. One without a line break is no part of a table.
  for (auto block = file.peek(block_bytes); block.size() > 1 && block.find('\n') != block.npos;
       file.take(block.size() - 1), block = file.peek(block_bytes)) {
    // The minus, the point and the digits are neighbours in ASCII. So written, the loop is
    // vectorised.
    const auto numeric = [](char c) { return static_cast<std::uint8_t>(c - '-') <= '9' - '-'; };
    std::uint32_t starts = 0;
    for (std::size_t i = 1; i < block.size(); ++i) {
      starts += (block[i - 1] == '\n' ? 1 : 0) & (numeric(block[i]) ? 1 : 0);
    }
    if ((rows += starts) <= limits::grains) continue;
    throw InputError(
        fmt::format("{} is over the limit of {} grains", path.string(), limits::grains));
  }
}

FileReader::FileReader(std::filesystem::path path, std::int64_t byte_limit)
    : path_(std::move(path)), byte_limit_(byte_limit) {
  if (known_length(path_) > byte_limit) refuse_length(path_, byte_limit);
  file_.open(path_, std::ios::binary);
}

bool FileReader::read_block() {
  if (file_.eof()) return false;
  held_.erase(0, std::exchange(next_, 0));
  const std::size_t kept = held_.size();
  held_.resize(kept + block_bytes);
  if (!file_.read(&held_[kept], block_bytes) && !file_.eof()) {
    throw InputError(fmt::format("cannot read {}: {}", path_.string(), std::strerror(errno)));
  }
  held_.resize(kept + file_.gcount());
  if ((bytes_read_ += file_.gcount()) > byte_limit_) refuse_length(path_, byte_limit_);
  return true;
}

std::string_view FileReader::peek(std::size_t count) {
  while (held_.size() - next_ < count && read_block()) continue;
  return std::string_view(held_).substr(next_, count);
}

std::string_view FileReader::take(std::size_t count) {
  const std::string_view bytes = peek(count);
  next_ += bytes.size();
  return bytes;
}

std::string_view FileReader::line() {
  std::size_t length = 0;
  do {
    length = std::min(held_.find('\n', next_ + length), held_.size()) - next_;
  } while (next_ + length == held_.size() && read_block());
  return take(length + 1).substr(0, length);
}

}  // namespace grainpack
