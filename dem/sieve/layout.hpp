// The samples on a sheet: in each block, the columns of shares beside the sizes.
//
// The sheet is searched as it stands and transposed. The search that finds the sample that is asked
// for wins, or else the one that accounts for more of the numbers.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "dem/sieve/row_groups.hpp"

namespace grainpack::sieve {

/// A column of shares, and the sizes that go with it.
struct Sample {
  SizeColumn sizes;
  int column = 0;
  std::shared_ptr<RowGroup> group;
  /// Empty if it has no heading.
  std::string name;
  Heading heading;
  /// Its heading or its numbers say that it holds shares.
  bool is_grading = false;
  bool is_monotone = false;
  /// Another table on the sheet is more surely a grading.
  bool outranked = false;

  std::string full_name() const { return joined(group->name, name); }
};

/// At least one, or else throws InputError. Transposes a sheet whose samples run along lines.
std::vector<Sample> find_samples(Sheet& sheet,
                                 const std::function<bool(const Sample&)>& is_asked_for);

}  // namespace grainpack::sieve
