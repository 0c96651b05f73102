#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dem/sieve/cells.hpp"
#include "dem/sieve/labels.hpp"

namespace grainpack::sieve {

struct Cell {
  std::string text;
  std::optional<Figure> figure;
  /// If the cell is a range, such as "75-106", `figure` is its start and this its end.
  std::optional<Figure> range_end;
  RowLabel label = RowLabel::none;
  /// The number in "<63" or ">2 mm".
  std::optional<Figure> bound;

  bool is_empty() const { return text.empty() || text == "-"; }
  bool is_words() const { return !is_empty() && !figure; }
};

/// The cells of a file, less its empty rows. Rows and columns count from 0.
class Sheet {
 public:
  /// Throws InputError if the table is over the limits.
  explicit Sheet(const TableText& source);

  /// Swaps rows and columns, so that a sample that runs along a line becomes a column.
  void transpose();
  bool transposed() const { return transposed_; }

  const std::string& name() const { return source_.name; }
  char separator() const { return separator_; }
  /// The end for a message about a heading that was not understood.
  std::string_view encoding_hint() const { return grainpack::encoding_hint(source_.text); }
  /// Of all the cells, titles included.
  DecimalMarks marks() const { return marks_; }
  int rows() const { return transposed_ ? width_ : static_cast<int>(cells_.size()); }
  int columns() const { return transposed_ ? static_cast<int>(cells_.size()) : width_; }
  /// Empty outside the sheet.
  const Cell& at(int row, int column) const;

  /// What a row holds for the table that has its sizes in `column`.
  RowLabel label(int row, int column) const;
  /// How many cells of the row hold numbers, and how many hold words.
  int figures(int row) const { return summaries_[row].figures; }
  int words(int row) const { return summaries_[row].words; }
  /// The text of a comment or a subtitle, which stands alone in its row. Otherwise empty.
  std::string_view note(int row) const { return row < 0 ? "" : summaries_[row].note; }
  /// Whether the file has an empty line just before this row.
  bool follows_gap(int row) const;

  /// "sand.csv line 7"
  std::string place(int row, int column) const;
  int line(int row, int column) const { return lines_[transposed_ ? column : row]; }
  /// What `--sieve-column` calls a column: its number in the file, or its line if transposed.
  int number(int column) const { return transposed_ ? lines_[column] : column + 1; }

 private:
  struct RowSummary {
    int figures = 0;
    int words = 0;
    std::string_view note;
    RowLabel label = RowLabel::none;
    int label_column = 0;
    /// The first number after the label.
    std::optional<int> value_column;
  };

  void read_signs();
  RowSummary summarize(int row) const;
  void summarize_rows();

  TableText source_;
  char separator_;
  std::vector<std::vector<Cell>> cells_;
  std::vector<int> lines_;
  std::vector<RowSummary> summaries_;
  DecimalMarks marks_;
  int width_ = 0;
  bool transposed_ = false;
};

}  // namespace grainpack::sieve
