// The rows of grains that the readers find.
#pragma once

#include <algorithm>
#include <optional>

#include "dem/io/formats/grain_properties.hpp"
#include "dem/io/solvers/lines.hpp"

namespace grainpack {

/// Why a file's numbers cannot be a grain, or nothing if they can.
std::optional<std::string> grain_fault(const Grain& grain);

/// Where a row keeps each value.
struct Columns {
  std::optional<std::size_t> id;
  /// Without a third, z is 0.
  std::array<std::optional<std::size_t>, 3> position;
  std::size_t size = 0;
  bool size_is_diameter = false;
  std::optional<std::size_t> type;
  std::optional<std::size_t> density;
  std::optional<std::size_t> body;
  /// A lower number stands for no body.
  int first_body = 1;

  bool reads(std::size_t place) const {
    return place == size || place == id || place == type || place == density || place == body ||
           std::ranges::count(position, place) > 0;
  }
};

/// The numbers that a file declares for the names of its types.
using TypeNumbers = std::map<std::string_view, std::string_view>;

class GrainRows {
 public:
  explicit GrainRows(const Lines& lines, TypeNumbers type_numbers = {})
      : lines_(lines), type_numbers_(std::move(type_numbers)) {}

  /// Takes the grain of the present line.
  void add(const Columns& columns);
  /// The grains, with their ids, species and densities. Refuses an id that occurs twice.
  ParsedFile finish() &&;

 private:
  const Lines& lines_;
  TypeNumbers type_numbers_;
  ParsedFile stored_;
  std::vector<Index> line_numbers_;
  TypeLabels types_;
  std::vector<double> densities_;
};

}  // namespace grainpack
