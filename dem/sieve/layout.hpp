// Where on a sheet the sizes and the shares are.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "dem/sieve/sheet.hpp"

namespace grainpack::sieve {

struct SizeColumn {
  int column = 0;
  /// The first and last rows that hold a size.
  int first = 0;
  int last = 0;
  /// The nearest row above them with words in it, or -1.
  int header = -1;
  Heading heading;
  /// Where bins have both edges, the column of the other one.
  std::optional<int> other_edge;
};

/// A column of shares, and the sizes that go with it.
struct Sample {
  SizeColumn sizes;
  int column = 0;
  /// Empty if it has no heading.
  std::string name;
  Heading heading;
};

/// At least one, or else throws InputError. Transposes a sheet whose samples run along lines.
std::vector<Sample> find_samples(Sheet& sheet);

}  // namespace grainpack::sieve
