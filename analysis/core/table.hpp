#pragma once

#include <string>
#include <vector>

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

/// The headings and the rows, padded with spaces into columns.
std::string aligned_text(const Table& table);

}  // namespace meparalel
