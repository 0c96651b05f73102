// Lethe's insertion file: a line of names, and then a row for each grain, in metres.
#include "dem/io/formats/grain_properties.hpp"
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/number_rows.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/model/text.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

/// Moves past any titles to the line that names p_x. NumPy writes it as a comment.
std::vector<std::string> read_lethe_names(Lines& lines) {
  while (lines.next()) {
    const auto values = values_of(lines.words().empty() ? lines.comment() : lines.text());
    const auto is_x = [](std::string_view name) { return lower_case(name) == "p_x"; };
    if (std::ranges::any_of(values, is_x)) return {values.begin(), values.end()};
    const auto is_number = [](std::string_view value) { return to_number(value).has_value(); };
    if (!lines.words().empty() && values.size() > 2 && std::ranges::all_of(values, is_number))
      break;
  }
  lines.refuse(
      "no line has named the columns; Lethe's insertion file starts with one such as "
      "'p_x; p_y; p_z; diameters;'");
}

std::optional<std::size_t> lethe_column(const Lines& lines, const std::vector<std::string>& names,
                                        std::string_view wanted) {
  std::optional<std::size_t> found;
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (lower_case(names[place]) != wanted) continue;
    if (found) lines.refuse(fmt::format("two columns are named {}", wanted));
    found = place;
  }
  return found;
}

}  // namespace

ParsedFile read_lethe(const InputFile& file) {
  Lines lines(file);
  const std::vector<std::string> names = read_lethe_names(lines);
  const auto needed = [&](std::string_view name) {
    const auto place = lethe_column(lines, names, name);
    if (!place) lines.refuse(fmt::format("no column is named {}", name));
    return *place;
  };
  const std::size_t x = needed("p_x");
  const std::size_t y = needed("p_y");
  const std::size_t diameter = needed("diameters");
  const std::optional<std::size_t> z = lethe_column(lines, names, "p_z");
  const std::size_t last_read = std::max({x, y, z.value_or(0), diameter});

  ParsedFile parsed{.unit = Unit{}};
  // As wide as the first row. As in Lethe, names at the end may have no column.
  std::vector<bool> has_values;
  for (auto values = next_values(lines); !values.empty(); values = next_values(lines)) {
    // A table whose columns were moved may have the empty one of the closing semicolons anywhere.
    for (std::size_t place = 0; place < std::min(values.size(), names.size()); ++place) {
      if (names[place].empty() && values[place].empty()) values[place] = "0";
    }
    const std::vector<double> row = numbers_in(lines, values);
    if (has_values.empty()) has_values.resize(std::clamp(row.size(), last_read + 1, names.size()));
    if (row.size() != has_values.size()) {
      lines.refuse(fmt::format("expected {} values, but found {} in {}", has_values.size(),
                               row.size(), excerpt(lines.text())));
    }
    if (last_read + 1 == row.size()) warn_if_row_is_open(file, lines, parsed);
    add_grain(lines, {{row[x], row[y], z ? row[*z] : 0}, row[diameter] / 2}, parsed);
    for (std::size_t place = 0; place < row.size(); ++place) {
      if (row[place] != 0) has_values[place] = true;
    }
  }
  if (parsed.grains.empty()) lines.refuse("the file holds no grains");

  std::vector<std::string> unread;
  for (std::size_t place = 0; place < has_values.size(); ++place) {
    const bool is_read = place == x || place == y || place == z || place == diameter;
    if (has_values[place] && !is_read) unread.push_back(names[place]);
  }
  note_unread(parsed, unread);
  return parsed;
}

void write_lethe(const std::filesystem::path& path, const PackingReport& report) {
  const auto metres = [&](double length) { return convert(length, report.packing.unit, Unit{}); };
  lm::write_stream(path, [&](std::ostream& out) {
    // Lethe takes the velocities and spins without checking that they are there.
    out << "p_x; p_y; p_z; v_x; v_y; v_z; w_x; w_y; w_z; diameters;\n";
    for (const auto& [centre, radius] : report.packing.grains) {
      write_row(out, FMT_COMPILE("{}; {}; {}; 0; 0; 0; 0; 0; 0; {};\n"), metres(centre.x),
                metres(centre.y), metres(centre.z), metres(2 * radius));
    }
  });
}

}  // namespace grainpack
