#include "dem/sieve/header.hpp"

namespace grainpack::sieve {
namespace {

/// As in "Channel diameter", "(Lower)", "um", with one to spare.
constexpr int most_header_rows = 4;
/// Further up than this, a word for sizes is part of a title.
constexpr int most_rows_under_header = 6;

int header_row(const Sheet& sheet, const SizeColumn& sizes) {
  int row = sizes.first - 1;
  while (row >= 0 && (sheet.words(row) == 0 || sheet.label(row, sizes.column) != RowLabel::none ||
                      sheet.at(row, sizes.column).text == "-")) {
    --row;
  }
  // Subtitles, facts such as "Dry mass:" and a row with a slip may stand under the header.
  for (int above = row; above >= 0 && row - above <= most_rows_under_header; --above) {
    const Cell& cell = sheet.at(above, sizes.column);
    if (read_heading(cell.text).names_sizes()) {
      const bool has_neighbour = sheet.at(above, sizes.column + 1).is_words() ||
                                 sheet.at(above, sizes.column - 1).is_words();
      return has_neighbour && !sheet.transposed() ? above : row;
    }
    const bool slip = above == sizes.first - 1 && cell.is_words() && sheet.figures(above) > 0 &&
                      !sheet.follows_gap(above);
    if (!slip && sheet.note(above).empty() && !is_property(cell.text)) break;
  }
  return row;
}

/// Whether the words above a table, such as "Dry mass (g), 500", stand apart and do not fit it.
bool is_fact_row(const Sheet& sheet, const SizeColumn& sizes) {
  const int row = sizes.header;
  if (row < 0 || !sheet.follows_gap(row + 1)) return false;
  const int figures = sheet.figures(row);
  const std::string& text = sheet.at(row, sizes.column).text;
  if (figures > 0 && is_property(text)) return true;
  const Cell& next = sheet.at(row, sizes.column + 1);
  if (read_heading(text).names_sizes() || read_heading(next.text).is_share()) return false;
  const bool in_pairs = next.figure && sheet.at(row, sizes.column + 2).is_words();
  const bool narrow = figures + sheet.words(row) < sheet.figures(sizes.first);
  return in_pairs || (narrow && sheet.at(row, sizes.column).is_words());
}

/// Before the sizes of an export stands their label, or else the heading of some other field.
Heading line_label(const Sheet& sheet, const SizeColumn& sizes) {
  const Heading label = read_heading(sheet.at(sizes.header, sizes.column).text);
  const bool over_a_field = sizes.header > 0 && sheet.at(sizes.header, sizes.column + 1).figure;
  const bool is_label = label.size || label.sieve || label.phi || label.is_share() ||
                        (label.only_units && label.names_sizes());
  if (is_label && !over_a_field) return label;
  // Or their title is on the line above, in a merged cell.
  const std::string& title = sheet.at(sizes.first, sizes.column - 1).text;
  const std::string& next = sheet.at(sizes.first + 1, sizes.column - 1).text;
  const Heading above = read_heading(next.empty() || next == title ? title : "");
  if (above.unit) return {.unit = above.unit, .size = above.size};
  return {.unit = over_a_field ? std::nullopt : label.unit};
}

}  // namespace

void read_header(const Sheet& sheet, SizeColumn& sizes) {
  sizes.header = header_row(sheet, sizes);
  if (sheet.transposed()) {
    sizes.heading = line_label(sheet, sizes);
    return;
  }
  if (is_fact_row(sheet, sizes)) sizes.header_rows = 0;
  // The header reaches up to the word for the sizes, through cells that only qualify it.
  for (int up = 0; sizes.header_rows > 0 && up < most_header_rows && up <= sizes.header; ++up) {
    const Heading part = read_heading(sheet.at(sizes.header - up, sizes.column).text);
    if (up > 0 && sheet.figures(sizes.header - up) > 0) break;
    if (part.size || (part.sieve && part.unit)) sizes.header_rows = up + 1;
    if (!part.only_qualifies) break;
  }
  sizes.heading = read_heading(heading_text(sheet, sizes, sizes.column));
}

std::string heading_text(const Sheet& sheet, const SizeColumn& sizes, int column) {
  if (sizes.header_rows == 0) return "";
  std::string text = sheet.at(sizes.header, column).text;
  for (int up = 1; !sheet.transposed() && up <= sizes.header; ++up) {
    const Cell& above = sheet.at(sizes.header - up, column);
    const bool is_fact =
        sheet.figures(sizes.header - up) > 0 && (text.empty() || is_property(above.text));
    const bool unfinished = up == 1 && !above.figure && !is_fact && read_heading(text).only_units;
    if (up >= sizes.header_rows && !unfinished) break;
    text = joined(above.text, text);
  }
  return text;
}

}  // namespace grainpack::sieve
