// A text file of words between blanks, read line by line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "dem/files/text_file.hpp"
#include "dem/model/vec3.hpp"

namespace grainpack {

namespace limits {
inline constexpr std::int64_t solver_file_bytes = std::int64_t{16} << 30;
}  // namespace limits

/// Whatever is refused throws an InputError that starts with the file's name and the line.
class Lines {
 public:
  explicit Lines(const InputFile& file);
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;

  /// Moves to the next line. False at the end of the file.
  bool next();
  /// Moves to the next line that has words.
  bool next_with_words();
  /// Makes the last line that starts with `prefix` the next one, if it lies ahead.
  void skip_to_last(std::string_view prefix);
  /// Moves to row `row`, from 0, of the `count` that the file announced.
  void next_row(Index row, Index count);

  /// Whether this is the first text after the present line.
  bool comes_next(std::string_view text) const;

  Index line_number() const { return line_number_; }
  std::string_view text() const { return line_; }
  /// Those before any #.
  const std::vector<std::string_view>& words() const { return words_; }
  std::string_view comment() const { return comment_; }

  std::string_view word(std::size_t index) const;
  double number(std::size_t word) const;
  /// From three words in a row.
  Vec3 vector(std::size_t first) const {
    return {number(first), number(first + 1), number(first + 2)};
  }
  std::uint64_t whole_number(std::size_t word) const;
  Index grain_count(std::size_t word) const;

  /// Refuses another number of words, and a last word that may have lost digits.
  void expect_row(std::size_t words, std::string_view layout) const;

  [[noreturn]] void refuse(std::string_view cause) const { refuse_at(line_number_, cause); }
  [[noreturn]] void refuse_at(Index line_number, std::string_view cause) const;

 private:
  std::string name_;
  std::string file_;
  std::string_view rest_;
  std::string_view line_;
  std::string_view comment_;
  std::vector<std::string_view> words_;
  Index line_number_ = 0;
};

/// A file's own text in a message: quoted, cut short, and with control characters escaped.
std::string excerpt(std::string_view text);

}  // namespace grainpack
