// Tables in long form, whose samples stand one under another.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dem/sieve/blocks.hpp"

namespace grainpack::sieve {

/// The rows of a table, or of one sample where a table has several, one under another.
struct RowGroup {
  /// Empty if there is nothing to tell it from.
  std::string name;
  /// Other words that --sieve-column may know it by.
  std::string context;
  /// With the pan, totals and whatever else stands between the header and the next table.
  std::vector<int> rows;
};

/// The samples in the columns of a group share it.
using RowGroups = std::vector<std::shared_ptr<RowGroup>>;

/// Parts the rows of a table by the columns that name samples, and by any other column, or the
/// subtitles, that tell repeated sizes apart. Most tables give one group, with no name.
RowGroups group_rows(const Sheet& sheet, const SizeColumn& sizes);

}  // namespace grainpack::sieve
