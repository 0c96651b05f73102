#include "dem/sieve/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"

namespace grainpack::sieve {
namespace {

/// How surely a column holds sizes, from least to most.
enum class Evidence { against, none, sieve_word, size_word, unit };

/// A column's longest stretch of numbers.
struct Run {
  SizeColumn sizes;
  int count = 0;
  bool sieve_names = false;
  Evidence evidence = Evidence::against;
};

/// Good enough to compare the cells of one column while the decimal mark is unknown.
double rough_value(const Figure& figure) {
  const double value = figure.with_point ? *figure.with_point : *figure.with_comma;
  return value * (figure.unit ? figure.unit->nanometres : 1);
}

std::vector<double> rough_values(const Sheet& sheet, int column, const SizeColumn& rows) {
  DecimalMarks marks;
  std::vector<Figure> figures;
  for (int row = rows.first; row <= rows.last; ++row) {
    const auto& figure = sheet.at(row, column).figure;
    if (!figure || sheet.label(row) != RowLabel::none) continue;
    marks.note(*figure);
    figures.push_back(*figure);
  }
  std::vector<double> values;
  for (Figure& figure : figures) {
    if ((marks.comma || (!marks.point && sheet.marks().comma)) && figure.with_comma)
      figure.with_point.reset();
    values.push_back(rough_value(figure));
  }
  return values;
}

bool is_ordered(const std::vector<double>& values) {
  return std::ranges::adjacent_find(values, std::greater_equal()) == values.end() ||
         std::ranges::adjacent_find(values, std::less_equal()) == values.end();
}

bool counts_rows(const std::vector<double>& values) {
  const auto skips = [](double a, double b) { return b != a + 1; };
  return values.size() > 2 && (values.front() == 0 || values.front() == 1) &&
         std::ranges::adjacent_find(values, skips) == values.end();
}

Run longest_run(const Sheet& sheet, int column) {
  Run best;
  Run run;
  for (int row = 0; row < sheet.rows(); ++row) {
    const Cell& cell = sheet.at(row, column);
    if (sheet.label(row) != RowLabel::none || cell.text.empty() || cell.text == "-") continue;
    const bool name = is_sieve_name(cell.text);
    if (cell.figure || name) {
      if (run.count++ == 0) run.sizes.first = row;
      run.sizes.last = row;
      run.sieve_names = run.sieve_names || name;
      if (run.count > best.count) best = run;
    } else if (!cell.text.starts_with('#')) {
      run = {};
    }
  }
  best.sizes.column = column;
  return best;
}

int header_row(const Sheet& sheet, const SizeColumn& sizes) {
  for (int row = sizes.first - 1; row >= 0; --row) {
    if (sheet.label(row) != RowLabel::none || sheet.at(row, sizes.column).text == "-") continue;
    for (int column = 0; column < sheet.columns(); ++column) {
      const Cell& cell = sheet.at(row, column);
      if (!cell.text.empty() && !cell.figure) return row;
    }
  }
  return -1;
}

std::string joined(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + " " + second;
}

/// The text over a column, with the one above it if it is only the end of a heading.
std::string heading_text(const Sheet& sheet, int header, int column) {
  const std::string& text = sheet.at(header, column).text;
  const Cell& above = sheet.at(header - 1, column);
  if (sheet.transposed() || above.figure || !read_heading(text).only_units) return text;
  return joined(above.text, text);
}

Evidence weigh(const Sheet& sheet, const Run& run) {
  const SizeColumn& sizes = run.sizes;
  const Heading& heading = sizes.heading;
  if (run.count < 2 || run.sieve_names || heading.numbering) return Evidence::against;
  const auto& first = sheet.at(sizes.first, sizes.column).figure;
  const auto& last = sheet.at(sizes.last, sizes.column).figure;
  if (first->percent || first->grams || heading.percent || heading.grams) return Evidence::against;
  if (heading.unit || (first->unit && last->unit)) return Evidence::unit;
  if (heading.states_kind()) return Evidence::against;
  if (heading.size) return Evidence::size_word;
  if (heading.amount) return Evidence::against;
  return heading.sieve ? Evidence::sieve_word : Evidence::none;
}

Run examine(const Sheet& sheet, int column) {
  Run run = longest_run(sheet, column);
  if (run.count < 2) return run;
  SizeColumn& sizes = run.sizes;
  sizes.header = header_row(sheet, sizes);
  sizes.heading = read_heading(heading_text(sheet, sizes.header, column));
  if (sheet.transposed()) {
    // Before an export's sizes stands their label, or else the heading of some other field.
    const Heading& label = sizes.heading;
    const bool over_a_field = sizes.header > 0 && sheet.at(sizes.header, column + 1).figure;
    if (over_a_field || !(label.size || label.sieve || label.only_units || label.is_share())) {
      const bool sample = sizes.header == 0 && !label.unit;
      sizes.heading = {.unit = over_a_field || sample ? std::nullopt : label.unit};
    }
  }
  run.evidence = weigh(sheet, run);
  return run;
}

/// Whether each row's bin runs from `sizes` to the next column.
bool has_both_edges(const Sheet& sheet, const SizeColumn& sizes) {
  const int next = sizes.column + 1;
  const Edge edge = read_heading(heading_text(sheet, sizes.header, next)).edge;
  if (sizes.heading.edge == Edge::lower && edge == Edge::upper) return true;
  if (sizes.heading.edge == Edge::upper && edge == Edge::lower) return true;
  const auto a = rough_values(sheet, sizes.column, sizes);
  const auto b = rough_values(sheet, next, sizes);
  return a.size() > 2 && a.size() == b.size() && sheet.at(sizes.first, next + 1).figure &&
         (std::equal(a.begin() + 1, a.end(), b.begin()) ||
          std::equal(b.begin() + 1, b.end(), a.begin()));
}

/// The columns that most surely hold sizes. Samples that stand side by side each have their own.
std::vector<Run> size_runs(const Sheet& sheet) {
  std::vector<Run> runs;
  Evidence best = Evidence::none;
  int longest = 0;
  for (int column = 0; column < sheet.columns(); ++column) {
    runs.push_back(examine(sheet, column));
    best = std::max(best, runs.back().evidence);
    longest = std::max(longest, runs.back().count);
  }
  std::vector<Run> chosen;
  for (Run& run : runs) {
    if (run.evidence != best || (best == Evidence::none && 3 * run.count < longest)) continue;
    const bool adjoins = !chosen.empty() && chosen.back().sizes.column + 1 == run.sizes.column;
    if (adjoins && chosen.back().sizes.other_edge) continue;
    if (has_both_edges(sheet, run.sizes)) run.sizes.other_edge = run.sizes.column + 1;
    if (!adjoins) {
      chosen.push_back(run);
    } else if (const auto& unit = run.sizes.heading.unit;
               run.count >= chosen.back().count && !(unit && unit->name == "in")) {
      // The same sieves twice: their openings follow their names, and inches are rounded.
      chosen.back() = run;
    }
    if (best == Evidence::none) break;
  }
  return chosen;
}

/// How many sizes there are, if they are in order as sizes usually are.
int ordered_count(const Sheet& sheet, const std::vector<Run>& runs) {
  if (runs.empty()) return 0;
  const SizeColumn& sizes = runs.front().sizes;
  return is_ordered(rough_values(sheet, sizes.column, sizes)) ? runs.front().count : 0;
}

std::vector<Run> orient(Sheet& sheet) {
  std::vector<Run> down = size_runs(sheet);
  const int down_count = ordered_count(sheet, down);
  const Evidence down_evidence = down.empty() ? Evidence::against : down.front().evidence;
  sheet.transpose();
  std::vector<Run> along = size_runs(sheet);
  if (const int count = ordered_count(sheet, along); count > 2) {
    const Evidence evidence = along.front().evidence;
    const bool named = down_evidence <= Evidence::none && evidence > Evidence::none;
    // A few fields of an export, such as "d50 (um)", also look like short columns of sizes.
    const bool longer =
        evidence >= down_evidence ? count > down_count : count > 3 * down.front().count;
    if (named || longer) return along;
  }
  sheet.transpose();
  return down;
}

/// The text of a merged cell is saved in the first of its columns.
const std::string& spanning_text(const Sheet& sheet, int row, int column) {
  while (column > 0 && sheet.at(row, column).text.empty()) --column;
  return sheet.at(row, column).text;
}

/// What the rows above the header say, such as "Percent passing" or "Sizes in mm".
Heading read_titles(const Sheet& sheet, const SizeColumn& sizes) {
  std::string kinds;
  std::string units;
  const int rows = sheet.transposed() ? sizes.first + 1 : sizes.header + 1;
  const int columns = sheet.transposed() ? sizes.column + 1 : sheet.columns();
  const int lines = sheet.transposed() ? columns : rows;
  for (int line = 0; line < lines; ++line) {
    std::string text;
    for (int i = 0; i < (sheet.transposed() ? rows : columns); ++i) {
      const Cell& cell = sheet.transposed() ? sheet.at(i, line) : sheet.at(line, i);
      const bool is_header = line + 1 == lines && (sheet.transposed() ? i > 0 : i > sizes.column);
      if (!is_header) text = joined(text, cell.text);
    }
    // With a number it is a result or a note: "Passing No. 200: 4%", "Core diameter 50 mm".
    if (has_digit(text)) continue;
    const Heading heading = read_heading(text);
    if (heading.states_kind() || (heading.amount && heading.percent)) kinds = joined(kinds, text);
    if (heading.size || lower_case(text).find("unit") != std::string::npos) {
      if (heading.unit) units = joined(units, fmt::format("({})", heading.unit->name));
    }
  }
  Heading titles = read_heading(kinds);
  titles.unit = read_heading(units).unit;
  return titles;
}

/// In an export with one sample on each line, the fields before the shares describe the sample.
void name_line(const Sheet& sheet, Sample& sample) {
  std::string kinds;
  for (int row = 0; row < sample.sizes.first; ++row) {
    const Cell& cell = sheet.at(row, sample.column);
    const std::string field = lower_case(sheet.at(row, sample.sizes.column).text);
    const bool is_name = field.starts_with("sample") || field == "name";
    if (cell.text.empty() || sheet.label(row) == RowLabel::pan) continue;
    if (field.ends_with("name") ? is_name : sample.name.empty() && (is_name || !cell.figure)) {
      sample.name = cell.text;
    }
    if (!cell.figure) kinds = joined(kinds, cell.text);
  }
  sample.heading = read_heading(kinds);
}

/// Adds the row above the header where it tells the kind, or tells equal headings apart.
void name_columns(const Sheet& sheet, std::vector<Sample>& samples) {
  std::map<std::string, int> uses;
  for (Sample& sample : samples) {
    sample.name = heading_text(sheet, sample.sizes.header, sample.column);
    ++uses[sample.name];
  }
  for (Sample& sample : samples) {
    const int row = sample.sizes.header - 1;
    const std::string& above = spanning_text(sheet, row, sample.column);
    const Heading own = read_heading(sample.name);
    const bool over_it = !sheet.at(row, sample.column).text.empty() && !has_digit(above);
    const bool completes = over_it && read_heading(above).states_kind();
    if (!sample.name.starts_with(above) && !sample.name.empty() &&
        (uses[sample.name] > 1 || (completes && own.is_share()))) {
      sample.name = joined(above, sample.name);
    }
    sample.heading = read_heading(sample.name);
    const Heading group = read_heading(above);
    if (!own.is_share() && group.states_kind() && !has_digit(above)) sample.heading = group;
  }
}

std::vector<Sample> share_columns(const Sheet& sheet, const std::vector<Run>& runs) {
  std::vector<Sample> samples;
  auto run = runs.begin();
  for (int column = 0; column < sheet.columns(); ++column) {
    if (run + 1 != runs.end() && (run + 1)->sizes.column == column) ++run;
    const SizeColumn& sizes = run->sizes;
    if (column == sizes.column || column == sizes.other_edge) continue;
    const std::vector<double> values = rough_values(sheet, column, sizes);
    if (std::ssize(values) < std::min(2, run->count - 1)) continue;
    const std::string text = heading_text(sheet, sizes.header, column);
    const Heading heading = read_heading(text);
    const bool is_share = heading.is_share() || sheet.at(sizes.first, column).text.ends_with('%');
    if (!is_share && !sheet.transposed()) {
      if (heading.unit || heading.numbering || longest_run(sheet, column).sieve_names) continue;
    }
    if (!is_share && column < sizes.column) {
      // Before the sizes stand titles, row numbers, the numbers of sieves and that of the test.
      const bool constant = std::ranges::count(values, values.front()) == std::ssize(values);
      const bool labels = text.empty() || heading.sieve || heading.size;
      if (sheet.transposed() || labels || constant || counts_rows(values)) continue;
    }
    samples.push_back({.sizes = sizes, .column = column});
  }
  return samples;
}

}  // namespace

std::vector<Sample> find_samples(Sheet& sheet) {
  std::vector<Run> runs = orient(sheet);
  if (runs.empty()) {
    throw InputError(fmt::format(
        "{}: found no column of two or more sizes; a sieve file has sizes in one column and shares "
        "in another, and names such as #200 need their openings beside them",
        sheet.name()));
  }
  std::vector<Sample> samples = share_columns(sheet, runs);
  const SizeColumn& sizes = runs.front().sizes;
  const std::string place = sheet.place(sizes.first, sizes.column);
  if (samples.empty()) {
    throw InputError(fmt::format(
        "{}: found no shares beside the sizes; a sieve file needs a column of openings and one of "
        "shares. For one diameter per grain, use --diameters",
        place));
  }
  if (runs.front().evidence == Evidence::none && samples.size() > 1 &&
      counts_rows(rough_values(sheet, sizes.column, sizes))) {
    throw InputError(fmt::format(
        "{}: the first column may hold sizes or row numbers; head the sizes, as in \"Size (mm)\"",
        place));
  }
  if (!sheet.transposed()) name_columns(sheet, samples);
  const Heading titles = read_titles(sheet, sizes);
  for (Sample& sample : samples) {
    if (sheet.transposed()) name_line(sheet, sample);
    if (!sample.heading.is_share() && !sample.heading.aside) sample.heading = titles;
    if (!sample.sizes.heading.unit) sample.sizes.heading.unit = titles.unit;
  }
  return samples;
}

}  // namespace grainpack::sieve
