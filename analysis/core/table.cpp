#include "analysis/core/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace meparalel {

Table table_with(const std::vector<std::string>& headings, std::size_t left) {
  Table table;
  for (const std::string& heading : headings) {
    table.columns.push_back({heading, table.columns.size() < left ? Align::left : Align::right});
  }
  return table;
}

Table without_blank_columns(Table table) {
  for (std::size_t column = table.columns.size(); column-- > 1;) {
    if (std::ranges::any_of(table.rows, [&](const auto& row) { return row[column] != "-"; }))
      continue;
    table.columns.erase(table.columns.begin() + column);
    for (auto& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

std::string aligned_text(const Table& table, const Labels& labels) {
  std::vector<std::vector<std::string>> lines(1);
  for (const Column& column : table.columns) lines.front().push_back(column.heading);
  for (const auto& row : table.rows) {
    std::ranges::transform(row, std::back_inserter(lines.emplace_back()), std::cref(labels));
  }

  std::vector<std::size_t> widths(table.columns.size());
  for (const auto& cells : lines) {
    for (std::size_t k = 0; k < widths.size(); ++k) {
      widths[k] = std::max(widths[k], cells.at(k).size());
    }
  }

  std::string text;
  for (const auto& cells : lines) {
    std::string line;
    for (std::size_t k = 0; k < widths.size(); ++k) {
      line += table.columns[k].align == Align::left ? fmt::format("{:<{}}  ", cells[k], widths[k])
                                                    : fmt::format("{:>{}}  ", cells[k], widths[k]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

}  // namespace meparalel
