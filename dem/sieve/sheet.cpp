#include "dem/sieve/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"

namespace grainpack::sieve {
namespace {

constexpr std::size_t most_rows_or_columns = 10'000;
constexpr std::size_t most_cells = 1'000'000;

Cell to_cell(const std::string& text) {
  Cell cell{.text = text, .figure = to_figure(text)};
  if (cell.figure || text.size() > 64) return cell;
  for (const std::string_view dash : {"-", " to "}) {
    for (auto at = text.find(dash, 1); at != std::string::npos; at = text.find(dash, at + 1)) {
      auto start = to_figure(trim(std::string_view(text).substr(0, at)));
      const auto end = to_figure(trim(std::string_view(text).substr(at + dash.size())));
      if (!start || !end) continue;
      if (!start->unit) start->unit = end->unit;
      return {.text = text, .figure = start, .range_end = end};
    }
  }
  return cell;
}

/// Empty, or a line drawn under a header.
bool is_blank(const std::vector<std::string>& cells) {
  return std::ranges::all_of(cells, [](const std::string& cell) {
    return cell.find_first_not_of("-=:+ \x1a") == std::string::npos;
  });
}

/// Between single blanks, the words of a header cannot be matched to columns. Wider gaps can.
std::vector<std::string> split_at_wide_gaps(std::string_view line) {
  std::vector<std::string> cells;
  if (line.starts_with('#')) line.remove_prefix(1);
  for (line = trim(line); !line.empty();) {
    const std::size_t end = std::min(line.find("  "), line.size());
    cells.emplace_back(line.substr(0, end));
    line = trim(line.substr(end));
  }
  return cells;
}

/// A line of words, cut so as to fit a table of `width` columns between blanks.
std::vector<std::string> fit_header(const std::vector<std::string>& words, std::string_view line,
                                    std::size_t width) {
  if (auto cells = split_at_wide_gaps(line); cells.size() == width) return cells;
  if (words.size() == width) return words;
  // With two columns, the size's heading ends at its unit: "Sieve opening (mm) Percent passing".
  const auto has_unit = [](const std::string& word) { return read_heading(word).unit.has_value(); };
  const auto unit = std::ranges::find_if(words, has_unit);
  std::vector<std::string> cells(1);
  for (auto word = words.begin(); word != words.end(); ++word) {
    cells.back() += (cells.back().empty() ? "" : " ") + *word;
    if (width == 2 && word == unit) cells.emplace_back();
  }
  return cells;
}

}  // namespace

Sheet::Sheet(const TableText& source)
    : name_(source.name),
      line_word_(source.sheet ? "row" : "line"),
      separator_(source.sheet ? '\t' : find_separator(source.text)) {
  const std::string_view text = source.text;
  std::vector<std::vector<std::string>> rows;
  std::size_t widest = 0;
  for (Records records(text, separator_); records.next();) {
    if (is_blank(records.cells())) continue;
    rows.push_back(records.cells());
    lines_.push_back(records.line());
    widest = std::max(widest, rows.back().size());
    if (std::max(widest, rows.size()) > most_rows_or_columns || widest * rows.size() > most_cells) {
      throw InputError(fmt::format(
          "{} line {}: a sieve file may have {} rows or columns and {} cells; for one diameter "
          "per grain, use --diameters",
          name_, records.line(), most_rows_or_columns, most_cells));
    }
  }
  if (separator_ == ' ') {
    const auto is_figure = [](const std::string& cell) { return to_figure(cell).has_value(); };
    const auto data = std::ranges::find_if(rows, [&](const auto& row) {
      return row.size() > 1 && is_figure(row.back()) && is_figure(row[row.size() - 2]);
    });
    const auto header_rows = data == rows.end() ? 0 : data - rows.begin();
    for (Records lines(text, '\0'); header_rows > 0 && lines.next();) {
      const auto row = std::ranges::lower_bound(lines_, lines.line()) - lines_.begin();
      if (row >= header_rows) break;
      if (lines_[row] != lines.line() || lines.cells().empty()) continue;
      rows[row] = fit_header(rows[row], lines.cells().front(), data->size());
    }
  }
  for (const auto& row : rows) {
    auto& cells = cells_.emplace_back();
    for (const std::string& cell : row) {
      cells.push_back(to_cell(cell));
      if (cells.back().figure) marks_.note(*cells.back().figure);
    }
    width_ = std::max(width_, static_cast<int>(row.size()));
  }
  label_rows();
}

void Sheet::transpose() {
  transposed_ = !transposed_;
  label_rows();
}

const Cell& Sheet::at(int row, int column) const {
  static const Cell empty;
  if (transposed_) std::swap(row, column);
  const bool inside =
      row >= 0 && row < std::ssize(cells_) && column >= 0 && column < std::ssize(cells_[row]);
  return inside ? cells_[row][column] : empty;
}

bool Sheet::follows_gap(int row) const {
  return !transposed_ && row > 0 && row < rows() && lines_[row] > lines_[row - 1] + 1;
}

std::string Sheet::place(int row, int column) const {
  if (transposed_)
    return fmt::format("{} {} {}, column {}", name_, line_word_, lines_[column], row + 1);
  return fmt::format("{} {} {}", name_, line_word_, lines_[row]);
}

void Sheet::label_rows() {
  labels_.assign(rows(), RowLabel::none);
  for (int row = 0; row < rows(); ++row) {
    RowLabel label = RowLabel::none;
    int figures = 0;
    for (int column = 0; column < columns(); ++column) {
      const Cell& cell = at(row, column);
      // Words after the first two numbers are remarks.
      if (!cell.figure && figures < 2 && label == RowLabel::none) label = read_row_label(cell.text);
      if (cell.figure) ++figures;
    }
    // Without a number, "Total passing" or "Mean size" is a heading.
    if (figures > 0 || label == RowLabel::pan) labels_[row] = label;
  }
}

}  // namespace grainpack::sieve
