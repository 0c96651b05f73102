#include "dem/files/text_file.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"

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

[[noreturn]] void refuse_reading(const std::filesystem::path& path, std::string_view cause) {
  throw InputError(fmt::format("cannot read {}: {}", path.string(), cause));
}

std::function<std::size_t(char*)> plain_blocks(const std::filesystem::path& path) {
  const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  if (!*file) refuse_reading(path, std::strerror(errno));
  return [file, path](char* block) {
    if (!file->read(block, block_bytes) && !file->eof()) refuse_reading(path, std::strerror(errno));
    return file->gcount();
  };
}

std::function<std::size_t(char*)> gzip_blocks(const std::filesystem::path& path) {
  const std::shared_ptr<gzFile_s> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) refuse_reading(path, std::strerror(errno));
  return [file, path](char* block) {
    const int count = gzread(file.get(), block, block_bytes);
    int error = Z_OK;
    gzerror(file.get(), &error);
    if (error == Z_ERRNO) refuse_reading(path, std::strerror(errno));
    if (error != Z_OK) refuse_reading(path, "its gzip data are cut short or damaged");
    return count;
  };
}

struct Decoded {
  std::string text;
  /// False if the text stops at bytes that the encoding does not have.
  bool whole = false;
};

Decoded to_utf8(std::string bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw InputError(fmt::format(
        "--encoding {}: there is no such encoding; common ones are utf-16, cp1252 and shift_jis",
        encoding));
  }
  const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);
  // A character of one byte takes at most three in UTF-8, and none takes more than four.
  std::string text(3 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  text.resize(text.size() - out_left);
  return {std::move(text), in_left == 0};
}

}  // namespace

std::filesystem::path unpacked_name(const std::filesystem::path& path) {
  const bool packed = lower_case(path.extension().string()) == ".gz";
  return packed ? path.parent_path() / path.stem() : path;
}

std::int64_t known_length(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t length = file_size(path, error);
  return error ? 0 : static_cast<std::int64_t>(length);
}

std::string read_file(const std::filesystem::path& path, std::int64_t byte_limit) {
  return read_blocks(path, byte_limit, [](std::string_view) {});
}

std::string read_text_file(const InputFile& file, std::int64_t byte_limit) {
  const std::string name = file.path.string();
  const auto refuse_nul = [&](std::string_view block) {
    if (block.find('\0') == std::string_view::npos) return;
    throw InputError(
        file.encoding.empty()
            ? fmt::format("{} is binary or UTF-16; if it is text, save it as UTF-8, or give a "
                          "table's encoding, as in --encoding utf-16",
                          name)
            : fmt::format("{} is not text in {}; check --encoding", name, file.encoding));
  };
  std::string text;
  if (file.encoding.empty()) {
    text = read_blocks(file.path, byte_limit, refuse_nul);
  } else {
    Decoded decoded = to_utf8(read_file(file.path, byte_limit), file.encoding);
    text = std::move(decoded.text);
    refuse_nul(text);
    if (!decoded.whole) {
      throw InputError(fmt::format("{} line {}: this is not text in {}; check --encoding", name,
                                   std::ranges::count(text, '\n') + 1, file.encoding));
    }
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

bool is_utf8(std::string_view text) { return to_utf8(std::string(text), "UTF-8").whole; }

std::string_view encoding_hint(std::string_view text) {
  // Headings stand at the top, and a file may be gigabytes long.
  const std::string_view top = text.substr(0, text.find('\n', block_bytes));
  return is_utf8(top) ? ""
                      : ". The file is not UTF-8, so try its encoding, as in --encoding cp1252";
}

void check_row_count(const std::filesystem::path& path) {
  if (known_length(path) <= 2 * limits::grains || unpacked_name(path) != path) return;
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
  fill_ = unpacked_name(path_) == path_ ? plain_blocks(path_) : gzip_blocks(path_);
}

bool FileReader::read_block() {
  if (at_end_) return false;
  held_.erase(0, std::exchange(next_, 0));
  const std::size_t kept = held_.size();
  held_.resize(kept + block_bytes);
  const std::size_t count = fill_(&held_[kept]);
  held_.resize(kept + count);
  at_end_ = count < block_bytes;
  bytes_read_ += static_cast<std::int64_t>(count);
  if (bytes_read_ > byte_limit_) refuse_length(path_, byte_limit_);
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
