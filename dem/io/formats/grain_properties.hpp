// The types and densities that files give their grains.
#pragma once

#include <map>

#include "dem/io/formats/formats.hpp"

namespace grainpack {

/// Turns the types of a file, which may be numbers or names, into species.
class TypeLabels {
 public:
  /// Takes that of the next grain.
  void add(std::string_view label);
  /// Whole numbers from 1 stay as they are. Other labels are numbered, which counts as a loss.
  void set_species(ParsedFile& parsed) &&;

 private:
  /// Each label's place in the order of first appearance.
  std::map<std::string, std::uint32_t, std::less<>> places_;
  std::vector<std::uint32_t> rows_;
};

/// Gives one value to each set of densities that differ by their rounding, and lie apart from the
/// rest.
void merge_roundings(std::vector<double>& densities);

/// Sets one `density` if all agree, and else `densities`.
void set_densities(ParsedFile& parsed, std::vector<double> densities);

/// Takes the number of the next row's body. It has none under `least`, or without a number.
void add_body_number(ParsedFile& parsed, std::optional<double> number, double least = 0);

/// Notes as a loss that these columns or arrays, if there are any, are not read.
void note_unread(ParsedFile& parsed, const std::vector<std::string>& names);

}  // namespace grainpack
