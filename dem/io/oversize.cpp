#include "dem/io/oversize.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>

#include "dem/io/stl_layout.hpp"
#include "dem/io/text_file.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"

namespace grainpack {
namespace {

/// Gives the lines of a file, and stops early at one that is longer than its buffer.
class LineStream {
 public:
  explicit LineStream(const std::filesystem::path& path) : file_(path, std::ios::binary) {}

  /// The next whole lines. Empty at the end.
  std::string_view block() {
    const std::size_t kept = rest_.size();
    std::char_traits<char>::move(buffer_.data(), rest_.data(), kept);
    file_.read(&buffer_[kept], std::ssize(buffer_) - std::ssize(rest_));
    const std::string_view held(buffer_.data(), kept + file_.gcount());
    const std::size_t whole = file_ ? held.rfind('\n') + 1 : held.size();
    rest_ = held.substr(whole);
    return held.substr(0, whole);
  }

  bool next(std::string_view& line) {
    if (lines_.empty()) lines_ = block();
    if (lines_.empty()) return false;
    line = take_line(lines_);
    return true;
  }

 private:
  std::ifstream file_;
  std::string buffer_ = std::string(1 << 18, '\0');
  /// The start of a line, which the last block had no room for.
  std::string_view rest_;
  std::string_view lines_;
};

/// 0 if the word is none.
std::int64_t leading_count(std::string_view word) {
  std::uint32_t count = 0;
  std::from_chars(word.begin(), word.end(), count);
  return count;
}

std::int64_t count_stl(const std::filesystem::path& path) {
  std::string start(stl_header_bytes, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (is_binary_stl(start)) return (known_length(path) - stl_header_bytes) / stl_triangle_bytes;
  LineStream lines(path);
  std::int64_t triangles = 0;
  for (std::string_view line; lines.next(line);) {
    const std::string_view keyword = take_word(line);
    triangles += keyword == "facet" || keyword == "FACET" ? 1 : 0;
  }
  return triangles;
}

std::int64_t count_obj(const std::filesystem::path& path) {
  LineStream lines(path);
  std::int64_t triangles = 0;
  for (std::string_view line; lines.next(line);) {
    if (take_word(line) != "f") continue;
    int corners = 0;
    line = line.substr(0, line.find('#'));
    for (auto word = take_word(line); !word.empty() && word != "\\"; word = take_word(line)) {
      if (++corners > 2) ++triangles;
    }
  }
  return triangles;
}

std::int64_t count_ply(const std::filesystem::path& path) {
  LineStream lines(path);
  std::int64_t vertices = 0;
  std::int64_t faces = 0;
  bool text = false;
  bool corners_first = false;
  std::string_view line;
  for (bool face_begins = false; lines.next(line);) {
    const std::string_view keyword = take_word(line);
    const std::string_view kind = take_word(line);
    if (keyword == "end_header") break;
    if (keyword == "format") text = kind == "ascii";
    if (face_begins) corners_first = line.find("vertex_ind") != std::string_view::npos;
    face_begins = keyword == "element" && kind == "face";
    if (face_begins) faces = leading_count(take_word(line));
    if (keyword == "element" && kind == "vertex") vertices = leading_count(take_word(line));
  }
  if (!text || !corners_first) return faces;
  std::int64_t triangles = 0;
  for (std::int64_t item = 0; item < vertices + faces && lines.next(line); ++item) {
    if (item >= vertices) triangles += leading_count(take_word(line)) - 2;
  }
  return std::max(triangles, faces);
}

}  // namespace

std::int64_t least_triangles(const std::filesystem::path& path) {
  if (known_length(path) == 0) return 0;
  const std::string extension = lower_case(path.extension().string());
  return extension == ".stl"   ? count_stl(path)
         : extension == ".obj" ? count_obj(path)
                               : count_ply(path);
}

void check_row_count(const std::filesystem::path& path) {
  if (known_length(path) <= 2 * limits::grains) return;
  LineStream lines(path);
  std::int64_t rows = 0;
  for (std::string_view block = lines.block(); !block.empty(); block = lines.block()) {
    // The minus, the point and the digits are neighbours in ASCII. So written, the loop is
    // vectorised.
    const auto numeric = [](char c) { return static_cast<std::uint8_t>(c - '-') <= '9' - '-'; };
    std::uint32_t starts = numeric(block[0]) ? 1 : 0;
    for (std::size_t i = 1; i < block.size(); ++i) {
      starts += (block[i - 1] == '\n' ? 1 : 0) & (numeric(block[i]) ? 1 : 0);
    }
    if ((rows += starts) <= limits::grains) continue;
    throw InputError(
        fmt::format("{} is over the limit of {} grains", path.string(), limits::grains));
  }
}

}  // namespace grainpack
