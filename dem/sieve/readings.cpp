#include "dem/sieve/readings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"

namespace grainpack::sieve {
namespace {

bool is_empty(const Cell& cell) { return cell.text.empty() || cell.text == "-"; }

/// Reads the rows of one sample.
class Reader {
 public:
  Reader(const Sheet& sheet, const Sample& sample, std::optional<Unit> flag)
      : sheet_(sheet), sample_(sample), sizes_(sample.sizes) {
    for (int row = sizes_.first; row <= sizes_.last; ++row) {
      for (const int column : {sizes_.column, other_edge(), sample_.column}) {
        const Cell& cell = sheet_.at(row, column);
        for (const auto& figure : {cell.figure, cell.range_end}) {
          if (figure) (column == sample_.column ? share_marks_ : size_marks_).note(*figure);
        }
      }
    }
    // A column that shows no decimal mark of its own follows the other.
    if (!size_marks_.point && !size_marks_.comma) size_marks_ = share_marks_;
    if (!share_marks_.point && !share_marks_.comma) share_marks_ = size_marks_;
    readings_.heading = sample.heading;
    choose_unit(flag);
  }

  Readings read() {
    check_above();
    bool ended = false;
    for (int row = sizes_.header + 1; row < sheet_.rows(); ++row) {
      ended = ended || (row > sizes_.last && sheet_.follows_gap(row));
      read_row(row, ended);
    }
    sort_rows();
    return readings_;
  }

 private:
  int other_edge() const { return sizes_.other_edge.value_or(sizes_.column); }

  [[noreturn]] void refuse(int row, int column, const std::string& why) const {
    throw InputError(fmt::format("{}: {}", sheet_.place(row, column), why));
  }

  void choose_unit(std::optional<Unit> flag) {
    std::optional<Unit> stated = sizes_.heading.unit;
    bare_unit_ = stated ? stated : flag;
    for (int row = sizes_.first; row <= sizes_.last && !sizes_.heading.unit; ++row) {
      const auto& figure = sheet_.at(row, sizes_.column).figure;
      if (figure && figure->unit && (!stated || figure->unit == flag)) stated = figure->unit;
    }
    if (stated && flag && stated != flag) {
      throw InputError(fmt::format("{} gives its sizes in {}, but --sieve-unit is {}; leave it out",
                                   sheet_.name(), stated->name, flag->name));
    }
    readings_.unit = stated.value_or(flag.value_or(Unit{}));
  }

  double value(int row, int column, const Figure& figure) const {
    const auto number = (column == sample_.column ? share_marks_ : size_marks_).value(figure);
    const std::string text = in_quotes(sheet_.at(row, column).text);
    if (!number) {
      refuse(row, column,
             fmt::format("{} may be {:g} or {:g}; write it with a decimal point and no thousands "
                         "separator",
                         text, *figure.with_comma, *figure.with_point));
    }
    if (*number < 0) refuse(row, column, text + " is negative; sizes and shares cannot be");
    if (*number > limits::most_length) refuse(row, column, text + " is too large to be right");
    return *number;
  }

  double size(int row, int column, const std::optional<Figure>& figure) const {
    const std::string text = in_quotes(sheet_.at(row, column).text);
    if (!figure || figure->percent || figure->grams) refuse_size(row, column);
    const double number = value(row, column, *figure);
    if (number == 0) return 0;
    const auto unit = figure->unit ? figure->unit : bare_unit_;
    if (!unit) {
      refuse(row, column,
             fmt::format("the size {} has no unit; pass --sieve-unit with {}", text, unit_names));
    }
    if (number < limits::least_length) refuse(row, column, text + " is too small to be right");
    return convert(number, *unit, readings_.unit) * (sizes_.heading.radius ? 2 : 1);
  }

  [[noreturn]] void refuse_size(int row, int column) const {
    const std::string& text = sheet_.at(row, column).text;
    refuse(row, column,
           fmt::format("{}; give the opening as a number, label the row Pan or Total, or remove it",
                       text.empty() ? "a share has no size" : in_quotes(text) + " is not a size"));
  }

  std::optional<double> share(int row) {
    const int column = sample_.column;
    const Cell& cell = sheet_.at(row, column);
    if (is_empty(cell)) return std::nullopt;
    if (!cell.figure || cell.range_end || cell.figure->unit) {
      refuse(row, column,
             in_quotes(cell.text) + " is not a share; give a number, or leave the cell empty");
    }
    if (cell.figure->percent) readings_.percent_signs = readings_.heading.percent = true;
    if (cell.figure->grams) readings_.heading.grams = true;
    return value(row, column, *cell.figure);
  }

  bool has_both_numbers(int row) const {
    return sheet_.label(row) == RowLabel::none && sheet_.at(row, sizes_.column).figure &&
           sheet_.at(row, sample_.column).figure;
  }

  bool heads_sizes(int row) const {
    const Heading heading = read_heading(sheet_.at(row, sizes_.column).text);
    return heading.size || heading.sieve || heading.unit;
  }

  /// A slip in a size must not turn its row, and those before it, into titles.
  void check_above() const {
    const int header = sizes_.header;
    if (header < 0) return;
    const bool named = heads_sizes(header);
    const bool like_a_size = has_digit(sheet_.at(header, sizes_.column).text.substr(0, 1));
    // An export has other fields with numbers before its sizes, but not after their label.
    const bool in_table = heads_sizes(header - 1) && !sheet_.at(header - 1, sample_.column).figure;
    const bool adjoins = !sheet_.transposed() && !sheet_.follows_gap(header + 1);
    const bool like_a_row = !named && (in_table || adjoins);
    if (sheet_.at(header, sample_.column).figure && (like_a_size || like_a_row)) {
      refuse_size(header, sizes_.column);
    }
    int in_a_row = 0;
    for (int row = 0; row < header; ++row) {
      in_a_row = has_both_numbers(row) ? in_a_row + 1 : 0;
      if (in_a_row > (named ? 2 : 0)) refuse_second_table(header);
    }
  }

  [[noreturn]] void refuse_second_table(int row) const {
    refuse(row, sizes_.column,
           "text breaks the table in two; keep one table in a file, with each sample in a column "
           "of its own");
  }

  /// "0.3,96,2" must not pass for 96 and a remark.
  void check_commas(int row) const {
    const int next = sample_.column + 1;
    if (sheet_.separator() != ',' || sheet_.transposed() || !sheet_.at(row, next).figure) return;
    const bool headed = !sheet_.at(sizes_.header, sample_.column).text.empty();
    const bool unexpected =
        headed ? sheet_.at(sizes_.header, next).text.empty()
               : !sheet_.at(row == sizes_.first ? row + 1 : row - 1, next).figure &&
                     !sheet_.at(row + 1, next).figure;
    if (unexpected) {
      refuse(row, next,
             "this row has more numbers than the table has columns; with decimal commas, separate "
             "the cells with semicolons");
    }
  }

  void add(std::optional<double>& sum, int row) {
    if (const auto amount = share(row)) sum = sum.value_or(0) + *amount;
  }

  /// `ended` says that an empty line lies between the table and this row.
  void read_row(int row, bool ended) {
    const Cell& cell = sheet_.at(row, sizes_.column);
    const bool has_share = sheet_.at(row, sample_.column).figure.has_value();
    const RowLabel label = sheet_.label(row);
    if (label == RowLabel::total && has_share) readings_.total = share(row);
    if (label == RowLabel::total || label == RowLabel::statistic) return;
    if (label == RowLabel::oversize) return add(readings_.oversize, row);
    if (label == RowLabel::pan || cell.text == "-") return add(readings_.pan, row);

    if (row > sizes_.last && has_both_numbers(row)) refuse_second_table(first_text_after());
    if (row < sizes_.first && sheet_.transposed() && !heads_sizes(sizes_.header)) return;
    if (row > sizes_.last || !cell.figure) {
      const bool footnote = row > sizes_.last && !cell.text.empty() &&
                            !has_digit(cell.text.substr(0, 1)) && (ended || sheet_.transposed());
      if (has_share && !footnote) refuse_size(row, sizes_.column);
      return;
    }
    check_commas(row);
    Reading reading{.place = sheet_.place(row, sample_.column),
                    .size = size(row, sizes_.column, cell.figure)};
    if (cell.range_end) reading.upper = size(row, sizes_.column, cell.range_end);
    if (sizes_.other_edge) {
      reading.upper = size(row, other_edge(), sheet_.at(row, other_edge()).figure);
    }
    if (reading.upper && reading.upper < reading.size) std::swap(reading.size, *reading.upper);
    if (reading.size == 0 && !reading.upper) return add(readings_.pan, row);
    reading.share = share(row);
    readings_.rows.push_back(reading);
  }

  int first_text_after() const {
    int row = sizes_.last + 1;
    while (row + 1 < sheet_.rows() && sheet_.at(row, sizes_.column).text.empty()) ++row;
    return row;
  }

  void sort_rows() {
    auto& rows = readings_.rows;
    if (rows.size() < 2) refuse(sizes_.first, sizes_.column, "a curve needs at least two sizes");
    const bool rising = rows.front().size < rows.back().size;
    for (std::size_t i = 1; i < rows.size() && !readings_.disorder; ++i) {
      if ((rows[i - 1].size < rows[i].size) != rising) readings_.disorder = rows[i].place;
    }
    std::ranges::stable_sort(rows, {}, &Reading::size);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Reading& row = rows[i];
      if (row.upper && (row.upper == row.size || (i > 0 && rows[i - 1].upper > row.size))) {
        throw InputError(fmt::format(
            "{}: the bin from {:g} to {:g} is empty or overlaps another; correct its edges",
            row.place, row.size, *row.upper));
      }
      if (i == 0) continue;
      if (rows[i - 1].size == rows[i].size) {
        throw InputError(fmt::format(
            "{}: the size {:g} comes twice; give each size once, and each sample its own column",
            rows[i].place, rows[i].size));
      }
      if (rows[i - 1].upper.has_value() != rows[i].upper.has_value()) {
        throw InputError(fmt::format("{}: ranges and single sizes are mixed; use one or the other",
                                     rows[i].place));
      }
    }
  }

  const Sheet& sheet_;
  const Sample& sample_;
  const SizeColumn& sizes_;
  DecimalMarks size_marks_;
  DecimalMarks share_marks_;
  std::optional<Unit> bare_unit_;
  Readings readings_;
};

}  // namespace

Readings take_readings(const Sheet& sheet, const Sample& sample, std::optional<Unit> unit) {
  return Reader(sheet, sample, unit).read();
}

}  // namespace grainpack::sieve
