// What the headings of a table of grains mean.
#pragma once

#include <optional>
#include <string>

#include "dem/model/units.hpp"

namespace grainpack::csv {

/// The first three are the axes.
enum Role { x, y, z, radius, diameter, id, species, density, body, qw, qx, qy, qz, roles };

struct Column {
  std::size_t place = 0;
  std::optional<Unit> unit;
  /// Of a density, to kg/m^3.
  double factor = 1;
};

/// Knows "x", "Position X", "Points:0", "radius_mm" and "Diameter (um)". Gives `roles` for others.
/// Sets the column's unit and factor.
Role role_of(const std::string& heading, Column& column);

}  // namespace grainpack::csv
