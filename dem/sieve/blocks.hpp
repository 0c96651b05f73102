// Cuts a sheet into blocks of rows, each with its column of sizes.
//
// Any run of numbers down a column may be sizes. The run whose heading most surely says so claims
// its rows as a block, and the other runs in those rows stand beside it. The same is done with the
// runs that are left, until there are none.
#pragma once

#include <optional>
#include <vector>

#include "dem/sieve/sheet.hpp"

namespace grainpack::sieve {

/// How surely a run holds sizes, from least to most.
enum class Evidence { against, none, sieve_word, phi, size_word, unit };

struct SizeColumn {
  int column = 0;
  /// The first and last rows that hold a size.
  int first = 0;
  int last = 0;
  /// The nearest row above them with words in it, or -1.
  int header = -1;
  /// 0 if those words are no header.
  int header_rows = 1;
  Heading heading;
  Evidence evidence = Evidence::against;
  /// Where bins have both edges, the column of the other one.
  std::optional<int> other_edge;

  bool is_named() const { return evidence > Evidence::none; }
};

struct Run {
  SizeColumn sizes;
  std::vector<int> rows;
};

/// From left to right. There are several where tables stand side by side.
using Block = std::vector<Run>;

/// From top to bottom. Throws InputError if there are too many.
std::vector<Block> find_blocks(const Sheet& sheet);

}  // namespace grainpack::sieve
