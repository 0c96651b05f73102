#include "dem/sieve/diameter_list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dem/files/text_file.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"
#include "dem/sieve/cells.hpp"
#include "dem/sieve/labels.hpp"
#include "dem/sieve/size_file.hpp"

namespace grainpack {
namespace {

using sieve::Heading;
using sieve::in_quotes;
using sieve::read_heading;
using sieve::Records;
using sieve::TableText;
using sieve::to_figure;
using Cells = std::vector<std::string>;

/// Room for the most grains, each with all the digits of a double.
constexpr std::int64_t most_list_bytes = std::int64_t{4} << 30;
/// No text holds it, so it leaves a line in one piece.
constexpr char no_separator = '\0';

struct Layout {
  char separator = no_separator;
  int first_line = 1;
  std::size_t column = 0;
  /// How many cells a row may have.
  std::size_t width = 1;
  bool headed = false;
  Heading heading;
};

[[noreturn]] void refuse(const TableText& file, int line, std::string_view why) {
  throw InputError(fmt::format("{}: {}", file.place(line), why));
}

Cells cells_of(std::string_view line, char separator) {
  Records records(line, separator);
  records.next();
  return records.cells();
}

bool starts_as_number(std::string_view line) {
  const std::size_t start = line.find_first_not_of("\"+-.,;\t ");
  return start != std::string_view::npos &&
         (sieve::has_digit(line.substr(start, 1)) || lower_case(line) == "nan");
}

/// The last line of words, and the line of units under it if there is one.
struct Header {
  std::string_view words;
  std::string_view units;
  int line = 0;

  Cells names(char separator) const {
    Cells cells = cells_of(words, separator);
    const Cells more = cells_of(units, separator);
    for (std::size_t i = 0; i < std::min(cells.size(), more.size()); ++i) {
      cells[i] = fmt::format("{} {}", cells[i], more[i]);
    }
    return cells;
  }
};

/// The layout of a table under `header`, if that names a column of sizes and `row` fits it.
std::optional<Layout> table_layout(const Header& header, std::string_view row) {
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    const Cells names = header.names(separator);
    const Cells cells = cells_of(row, separator);
    if (names.size() < 2 || cells.size() < 2) continue;
    // "Diameter, mm" and "Sizes, sample 3" over "1,25" are one column with decimal commas.
    const bool remark = read_heading(names[1]).only_units || sieve::has_digit(names[1]);
    if (to_figure(row) && (separator == ' ' || remark)) continue;
    std::optional<Layout> best;
    for (std::size_t i = 0; i < std::min(names.size(), cells.size()); ++i) {
      const Heading heading = read_heading(names[i]);
      const bool is_data = to_figure(cells[i]) || (separator != ' ' && starts_as_number(row));
      if (!heading.size || heading.is_share() || !is_data) continue;
      if (best && !(best->heading.radius && !heading.radius)) continue;
      best = {.separator = separator, .column = i, .width = names.size(), .heading = heading};
    }
    if (best) return best;
  }
  return std::nullopt;
}

void check_one_row_per_grain(const TableText& file, int line, const Cells& names) {
  for (const std::string& name : names) {
    const Heading heading = read_heading(name);
    const std::string word = lower_case(name);
    if (heading.states_kind() || heading.percent || word == "count" || word == "frequency") {
      refuse(file, line,
             fmt::format("{} heads shares, not single grains; read this file with --sieve",
                         in_quotes(name)));
    }
  }
}

/// Sizes in a unit that is not known must not pass for sizes in the job's unit.
void check_unit(const TableText& file, int line, std::string_view name) {
  if (name.find_first_of("([") != std::string_view::npos && !read_heading(name).unit) {
    refuse(file, line,
           fmt::format("{} names no known unit; write {}, or remove the brackets", in_quotes(name),
                       unit_names));
  }
}

std::string_view take_list_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

/// A spreadsheet saves the empty columns around a list too.
void allow_for_margins(std::string_view row, Layout& layout) {
  for (const char separator : {'\t', ';', ','}) {
    const Cells cells = cells_of(row, separator);
    if (row.find(separator) == std::string_view::npos || to_figure(trim(row))) continue;
    if (std::ranges::count(cells, "") + 1 != std::ssize(cells)) continue;
    layout.separator = separator;
    layout.width = cells.size();
    layout.column = cells.size() - 1;
    return;
  }
}

Layout find_layout(const TableText& file) {
  std::string_view text = file.text;
  Header header;
  // What the lines so far say about a single column.
  Layout single;
  std::optional<Unit> title_unit;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = take_list_line(text);
    if (line.find_first_not_of(",;\t \"") == std::string_view::npos) continue;
    if (auto table = table_layout(header, line)) {
      const Cells names = header.names(table->separator);
      check_one_row_per_grain(file, header.line, names);
      check_unit(file, header.line, names[table->column]);
      if (!table->heading.unit) table->heading.unit = title_unit;
      table->first_line = number;
      table->headed = true;
      return *table;
    }
    if (starts_as_number(line)) {
      if (read_heading(header.words).size) {
        check_unit(file, header.line, fmt::format("{}{}", header.words, header.units));
      }
      // Under a header, words are a spoilt first grain and no title.
      if (!single.headed) single.first_line = number;
      allow_for_margins(line, single);
      return single;
    }
    const Heading heading = read_heading(line);
    if (heading.only_units) {
      header.units = line;
    } else {
      title_unit = single.heading.unit;
      header = {.words = line, .line = number};
    }
    if (heading.size || heading.only_units) {
      if (heading.unit) single.heading.unit = heading.unit;
      if (heading.size) single.heading.radius = heading.radius;
      single.headed = true;
      single.first_line = number + 1;
    }
  }
  throw InputError(fmt::format("{} holds no diameters; give one on each line", file.name));
}

bool is_summary(std::string_view first_cell) {
  const std::string word = lower_case(first_cell);
  return word.starts_with("total") || word == "sum" || word == "mean" || word == "average";
}

/// Calls `use(line, text, figure)` for each grain.
template <class Use>
void for_each_grain(const TableText& file, const Layout& layout, Use use) {
  for (Records records(file.text, layout.separator); records.next();) {
    const Cells& cells = records.cells();
    if (records.line() < layout.first_line || cells.empty()) continue;
    if (cells.size() == 1 && cells.front().starts_with("# ")) continue;
    if (layout.width > 1 && is_summary(cells.front())) continue;
    if (cells.size() > layout.width) {
      refuse(file, records.line(),
             "this row has more cells than the header; with decimal commas, separate the cells "
             "with semicolons");
    }
    const std::string_view cell =
        layout.column < cells.size() ? std::string_view(cells[layout.column]) : "";
    const auto figure = to_figure(cell);
    if (!figure || figure->percent || figure->grams) {
      if (cells.size() == 1 && cells.front().find_first_not_of(",;") == std::string::npos) continue;
      refuse(file, records.line(),
             fmt::format("{} is not a diameter; give one on each line, or head their column "
                         "\"diameter\"",
                         in_quotes(cell)));
    }
    use(records.line(), cell, *figure);
  }
}

std::vector<double> diameters_of(const TableText& file, Unit unit) {
  const Layout layout = find_layout(file);
  // Without a comma in the text, there is no decimal mark to find out.
  sieve::DecimalMarks marks;
  if (file.text.find(',') != std::string_view::npos) {
    for_each_grain(file, layout, [&](int, auto, const auto& figure) { marks.note(figure); });
  }
  std::vector<double> diameters;
  for_each_grain(file, layout, [&](int line, auto cell, const sieve::Figure& figure) {
    const auto value = marks.value(figure);
    if (!value) {
      refuse(file, line,
             in_quotes(cell) +
                 " can be read in two ways; write it with a decimal point and no "
                 "thousands separator");
    }
    if (!layout.headed && layout.separator == no_separator && cell.find(',') != cell.npos) {
      refuse(file, line,
             in_quotes(cell) +
                 " may be one number or two; put a header, such as \"diameter\", "
                 "over the diameters");
    }
    const Unit from = figure.unit.value_or(layout.heading.unit.value_or(unit));
    const double diameter = convert(*value, from, unit) * (layout.heading.radius ? 2 : 1);
    if (diameter < limits::least_length || diameter > limits::most_length) {
      refuse(file, line,
             fmt::format("{} is not a possible size; it must lie between {:g} and {:g} {}",
                         in_quotes(cell), limits::least_length, limits::most_length, unit.name));
    }
    if (std::ssize(diameters) == limits::grains) {
      refuse(file, line, fmt::format("the list is over the limit of {} grains", limits::grains));
    }
    diameters.push_back(diameter);
  });
  return diameters;
}

}  // namespace

std::vector<double> parse_diameters(std::string_view text, const std::string& file, Unit unit) {
  return diameters_of({.text = text, .name = file}, unit);
}

std::vector<double> read_diameters(const InputFile& file, Unit unit,
                                   const std::optional<std::string>& sheet) {
  check_row_count(file.path);
  const auto fit = [&](const TableText& source) {
    return find_layout(source).headed ? sieve::Fit::sure : sieve::Fit::possible;
  };
  std::vector<double> diameters;
  sieve::read_size_file(file, sheet, most_list_bytes, "diameters", fit,
                        [&](const TableText& source) { diameters = diameters_of(source, unit); });
  return diameters;
}

}  // namespace grainpack
