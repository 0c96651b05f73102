#pragma once

#include <string>
#include <vector>

#include "analysis/core/labels.hpp"

namespace meparalel {

enum class Align { left, right };

struct Column {
  std::string heading;
  Align align = Align::left;
};

/// Cells of plain text, for a page or a terminal.
struct Table {
  std::vector<Column> columns;
  /// Each has one cell per column.
  std::vector<std::vector<std::string>> rows;
};

/// With no rows yet. The first `left` columns hold words.
Table table_with(const std::vector<std::string>& headings, std::size_t left = 1);
/// Without the columns that hold only dashes. The first stays.
Table without_blank_columns(Table table);

/// The headings and the rows, padded with spaces into columns. A cell that is one of the names of
/// `labels` shows its label.
std::string aligned_text(const Table& table, const Labels& labels = {});

}  // namespace meparalel
