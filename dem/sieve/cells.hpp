// Delimited text as spreadsheets save it: records, cells, and the numbers in them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dem/files/text_file.hpp"
#include "dem/model/units.hpp"

namespace grainpack::sieve {

/// The text of a file, or of one sheet of a workbook.
struct TableText {
  std::string_view text;
  /// For messages.
  std::string name;
  /// If it is set, tabs separate the cells.
  std::optional<std::string> sheet;

  /// "sand.csv line 7"
  std::string place(int line) const;
};

/// Walks through the records of a text. The separator ' ' stands for any run of blanks.
class Records {
 public:
  Records(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// Moves to the next record, if there is one.
  bool next();
  /// Trimmed and unquoted, without the empty cells at the end.
  const std::vector<std::string>& cells() const { return cells_; }
  /// Where the record starts, from 1.
  int line() const { return line_; }

 private:
  std::string take_cell();

  std::string_view rest_;
  char separator_;
  std::vector<std::string> cells_;
  int line_ = 0;
  int next_line_ = 1;
};

/// The separator that makes most of the text's records into rows of numbers.
char find_separator(std::string_view text);

/// A number in a cell, read in both conventions: "1,180" is 1180 or 1.18, but "0,5" only 0.5.
struct Figure {
  std::optional<double> with_point;
  std::optional<double> with_comma;
  std::optional<Unit> unit;
  bool percent = false;
  bool grams = false;
};

/// Reads "0.25", "0,25 mm", "1,180", "96.2%" or "19 g".
std::optional<Figure> to_figure(std::string_view text);

/// The decimal marks that some figures have shown beyond doubt.
struct DecimalMarks {
  bool point = false;
  bool comma = false;

  void note(const Figure& figure);
  /// Empty if the marks seen do not settle it.
  std::optional<double> value(const Figure& figure) const;
};

/// A cell's text in quotes, cut to a length that suits a message.
std::string in_quotes(std::string_view text);

/// With commas between them, and cut to a number that suits a message.
std::string listed(const std::vector<std::string>& names);

/// The whole of a text file that holds a table. Throws InputError, for workbooks too.
std::string read_table_file(const InputFile& file, std::int64_t most_bytes);

}  // namespace grainpack::sieve
