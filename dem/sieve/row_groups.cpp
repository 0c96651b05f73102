#include "dem/sieve/row_groups.hpp"

#include <map>
#include <set>

#include "dem/sieve/header.hpp"

namespace grainpack::sieve {
namespace {

/// Stands for the subtitles among the columns.
constexpr int subtitles = -1;

/// Under a table, words in both columns start another, if a gap or their meaning says so.
bool starts_table(const Sheet& sheet, int row, int column) {
  const Cell& beside = sheet.at(row, column + 1);
  if (!sheet.at(row, column).is_words() || sheet.label(row, column) != RowLabel::none) return false;
  if (read_heading(sheet.at(row, column).text).names_sizes() && !beside.figure) return true;
  return beside.is_words() && (sheet.follows_gap(row) || read_heading(beside.text).is_share());
}

class Grouping {
 public:
  Grouping(const Sheet& sheet, const SizeColumn& sizes) : sheet_(sheet), sizes_(sizes) {
    for (int row = sizes.header + 1; row < sheet.rows(); ++row) {
      if (row > sizes.last && starts_table(sheet, row, sizes.column)) break;
      rows_.push_back(row);
    }
    names_.resize(rows_.size());
    tally_ = count(names_);
  }

  /// Parts the groups further by a column, if it names samples or leaves fewer sizes repeated.
  void try_key(int column, bool names_samples) {
    if (!names_samples && tally_.repeats == 0) return;
    std::vector<std::string> names = names_;
    std::string_view key = column == subtitles ? sheet_.note(sizes_.header) : "";
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Cell& cell = sheet_.at(rows_[i], column);
      // A name is often written once, in a merged cell.
      if (column == subtitles && !sheet_.note(rows_[i]).empty()) key = sheet_.note(rows_[i]);
      if (!cell.text.empty() && is_reading(rows_[i])) key = cell.text;
      if (key.empty() && rows_[i] == sizes_.first) return;
      if (names[i].size() < most_title_length) names[i] = joined(names[i], key);
    }
    const Tally tally = count(names);
    if (tally.groups == tally_.groups || 2 * tally.groups > tally.sizes) return;
    if (!names_samples && tally.repeats == tally_.repeats) return;
    names_ = std::move(names);
    tally_ = tally;
  }

  RowGroups groups() const {
    RowGroups groups;
    std::map<std::string_view, std::size_t> places;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (has_size(rows_[i]) && places.emplace(names_[i], groups.size()).second) {
        groups.push_back(
            std::make_shared<RowGroup>(RowGroup{names_[i], words_before_sizes(rows_[i])}));
      }
    }
    // Any row that names no group stays with the one before it.
    std::size_t place = 0;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (places.contains(names_[i])) place = places.at(names_[i]);
      groups[place]->rows.push_back(rows_[i]);
    }
    return groups;
  }

 private:
  struct Tally {
    std::size_t sizes = 0;
    std::size_t groups = 0;
    std::size_t repeats = 0;
  };

  bool has_size(int row) const {
    return row <= sizes_.last && sheet_.at(row, sizes_.column).figure &&
           sheet_.label(row, sizes_.column) == RowLabel::none;
  }

  bool is_reading(int row) const {
    return has_size(row) || sheet_.label(row, sizes_.column) == RowLabel::pan;
  }

  Tally count(const std::vector<std::string>& names) const {
    Tally tally;
    std::map<std::string_view, std::set<std::string_view>> seen;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (!has_size(rows_[i])) continue;
      ++tally.sizes;
      if (!seen[names[i]].insert(sheet_.at(rows_[i], sizes_.column).text).second) ++tally.repeats;
    }
    tally.groups = seen.size();
    return tally;
  }

  std::string words_before_sizes(int row) const {
    std::string words;
    for (int column = 0; column < sizes_.column && words.size() < most_title_length; ++column) {
      const Cell& cell = sheet_.at(row, column);
      if (cell.is_words()) words = joined(std::move(words), cell.text);
    }
    return words;
  }

  const Sheet& sheet_;
  const SizeColumn& sizes_;
  std::vector<int> rows_;
  /// Of each row's group.
  std::vector<std::string> names_;
  Tally tally_;
};

}  // namespace

RowGroups group_rows(const Sheet& sheet, const SizeColumn& sizes) {
  Grouping grouping(sheet, sizes);
  // Names stand near their sizes, and the bound keeps a sheet of many tables quick.
  constexpr int reach = 32;
  const int end =
      sheet.transposed() ? sizes.column : std::min(sheet.columns(), sizes.column + reach);
  for (int column = std::max(0, sizes.column - reach); column < end; ++column) {
    const Heading heading = read_heading(heading_text(sheet, sizes, column));
    if (column == sizes.column || column == sizes.other_edge || heading.is_share()) continue;
    // After the sizes, numbers are shares, even under a heading such as "Sample 2".
    if (column > sizes.column && sheet.at(sizes.first, column).figure && !heading.key) continue;
    grouping.try_key(column, heading.key && !sheet.transposed());
  }
  grouping.try_key(subtitles, false);
  return grouping.groups();
}

}  // namespace grainpack::sieve
