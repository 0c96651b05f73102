#include "dem/sieve/clump_file.hpp"

#include <fmt/format.h>

#include "dem/files/csv_headings.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"
#include "dem/model/text.hpp"
#include "dem/shape/grain_shape.hpp"
#include "dem/sieve/cells.hpp"

namespace grainpack {
namespace {

class TemplateTable {
 public:
  TemplateTable(std::string_view text, std::string name)
      : text_(text),
        name_(std::move(name)),
        separator_(sieve::find_separator(text)),
        records_(text, separator_) {}

  std::vector<Grain> read() {
    for (sieve::Records ahead = records_; ahead.next();) {
      const std::vector<std::string> cells = values_in(ahead.cells());
      if (!is_row(cells)) continue;
      for (const std::string& cell : cells) {
        if (const auto figure = sieve::to_figure(cell)) marks_.note(*figure);
      }
    }
    std::vector<Grain> spheres;
    while (records_.next()) {
      const std::vector<std::string> cells = values_in(records_.cells());
      if (is_row(cells)) {
        spheres.push_back(sphere(cells));
      } else if (spheres.empty()) {
        read_header(records_.cells());
      } else if (!cells.empty() && !(cells[0].starts_with('#') && figures_in(cells) == 0)) {
        refuse("this is not a row of x, y, z and radius");
      }
      if (std::ssize(spheres) > limits::clump_spheres)
        refuse(fmt::format("a clump may have at most {} spheres", limits::clump_spheres));
    }
    if (spheres.empty()) {
      throw InputError(
          fmt::format("{} holds no spheres; give a row of x, y, z and radius for each{}", name_,
                      encoding_hint(text_)));
    }
    return spheres;
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(
        fmt::format("{} line {}: {}{}", name_, records_.line(), cause, encoding_hint(text_)));
  }

  static Index figures_in(const std::vector<std::string>& cells) {
    return std::ranges::count_if(
        cells, [](const auto& cell) { return sieve::to_figure(cell).has_value(); });
  }

  /// Up to any comment. Typed columns are lined up by tabs and spaces alike.
  std::vector<std::string> values_in(const std::vector<std::string>& cells) const {
    std::vector<std::string> values;
    for (const std::string& cell : cells) {
      if (cell.empty() || (separator_ != ' ' && separator_ != '\t')) {
        values.push_back(cell);
        continue;
      }
      for (std::string_view rest = cell; !trim(rest).empty();) values.emplace_back(take_word(rest));
    }
    values.erase(
        std::ranges::find_if(
            values, [](const auto& value) { return value.starts_with("# ") || value == "#"; }),
        values.end());
    return values;
  }

  /// A title may hold a number, or a date, but numbers are not most of it.
  static bool is_row(const std::vector<std::string>& cells) {
    return figures_in(cells) >= 2 && 2 * figures_in(cells) > std::ssize(cells);
  }

  /// Any other line above the rows is a title.
  void read_header(std::vector<std::string> cells) {
    if (!cells.empty() && cells.front() == "#") cells.erase(cells.begin());
    if (cells.size() == 1) {
      const std::string line = cells.front().substr(cells.front().starts_with('#') ? 1 : 0);
      cells.clear();
      for (std::string_view rest = line; !trim(rest).empty();) cells.emplace_back(take_word(rest));
    }
    std::array<std::optional<csv::Column>, csv::id> found;
    for (std::size_t place = 0; place < cells.size(); ++place) {
      csv::Column column{place};
      const csv::Role role = csv::role_of(cells[place], column);
      if (role < csv::id) found[role] = column;
    }
    if (!found[csv::x] || !found[csv::y] || !(found[csv::radius] || found[csv::diameter])) return;
    columns_ = found;
    width_ = cells.size();
  }

  double length(const std::vector<std::string>& cells, csv::Role role) const {
    const csv::Column& column = *columns_[role];
    const std::string& text = cells[column.place];
    const auto figure = sieve::to_figure(text);
    if (!figure || figure->unit || figure->percent || figure->grams)
      refuse(fmt::format("{} is not a plain number", sieve::in_quotes(text)));
    const std::optional<double> value = marks_.comma ? marks_.value(*figure) : figure->with_point;
    if (!value || (!marks_.comma && !marks_.point && text.find(',') != std::string::npos)) {
      refuse(fmt::format("the mark in {} may be decimal or group thousands; use decimal points",
                         sieve::in_quotes(text)));
    }
    if (column.unit.has_value() != columns_[csv::x]->unit.has_value())
      refuse("some lengths have a unit and some have none; name it for all of them");
    return column.unit ? convert(*value, *column.unit, *columns_[csv::x]->unit) : *value;
  }

  Grain sphere(const std::vector<std::string>& cells) const {
    if (cells.size() != width_) {
      refuse(fmt::format(
          "the row has {} values, and not {}; give x, y, z and radius, or a header "
          "that names the columns, such as x,y,r in 2D; with decimal commas, separate by ;",
          cells.size(), width_));
    }
    const Grain found{
        {length(cells, csv::x), length(cells, csv::y),
         columns_[csv::z] ? length(cells, csv::z) : 0},
        columns_[csv::radius] ? length(cells, csv::radius) : length(cells, csv::diameter) / 2};
    if (!(found.radius > 0)) refuse("the size of a sphere must be above 0");
    return found;
  }

  std::string_view text_;
  std::string name_;
  char separator_;
  sieve::Records records_;
  sieve::DecimalMarks marks_;
  std::array<std::optional<csv::Column>, csv::id> columns_{csv::Column{0}, csv::Column{1},
                                                           csv::Column{2}, csv::Column{3}};
  std::size_t width_ = 4;
};

}  // namespace

std::vector<Grain> read_clump_file(const InputFile& file) {
  const std::string text = sieve::read_table_file(file, limits::text_file_bytes);
  return TemplateTable(text, file.path.string()).read();
}

std::string clump_file_text(std::span<const Grain> spheres) {
  std::string text = "x,y,z,r\n";
  for (const auto& [centre, radius] : spheres)
    text += fmt::format("{},{},{},{}\n", centre.x, centre.y, centre.z, radius);
  return text;
}

}  // namespace grainpack
