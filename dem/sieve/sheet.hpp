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
};

/// The cells of a file, less its empty rows. Rows and columns count from 0.
class Sheet {
 public:
  /// Throws InputError if the table is over the limits.
  explicit Sheet(const TableText& source);

  /// Swaps rows and columns, so that a sample that runs along a line becomes a column.
  void transpose();
  bool transposed() const { return transposed_; }

  const std::string& name() const { return name_; }
  char separator() const { return separator_; }
  /// Of all the cells, titles included.
  DecimalMarks marks() const { return marks_; }
  int rows() const { return transposed_ ? width_ : static_cast<int>(cells_.size()); }
  int columns() const { return transposed_ ? static_cast<int>(cells_.size()) : width_; }
  /// Empty outside the sheet.
  const Cell& at(int row, int column) const;
  RowLabel label(int row) const { return labels_[row]; }
  /// Whether the file has an empty line just before this row.
  bool follows_gap(int row) const;

  /// "sand.csv line 7"
  std::string place(int row, int column) const;
  /// What `--sieve-column` calls a column: its number in the file, or its line if transposed.
  int number(int column) const { return transposed_ ? lines_[column] : column + 1; }

 private:
  void label_rows();

  std::string name_;
  std::string_view line_word_;
  char separator_;
  std::vector<std::vector<Cell>> cells_;
  std::vector<int> lines_;
  std::vector<RowLabel> labels_;
  DecimalMarks marks_;
  int width_ = 0;
  bool transposed_ = false;
};

}  // namespace grainpack::sieve
