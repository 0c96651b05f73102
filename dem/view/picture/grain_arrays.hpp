// The arrays that grains can be coloured by: those of the VTK files, the coordinates, and the
// loads.
#pragma once

#include <span>

#include "dem/report/packing_report.hpp"

namespace grainpack {

/// What a bed must have for an array to exist.
enum class ArrayNeeds { nothing, third_axis, species, densities, fixed, bodies, convex, load };

enum class ArrayKind {
  length,
  /// A length that may span decades.
  size,
  number,
  count,
  /// 0 or 1.
  flag,
  species,
  /// Only tells bodies apart.
  label
};

struct GrainArray {
  std::string_view name;
  std::string_view title;
  ArrayKind kind;
  ArrayNeeds needs;
  /// One for each row. The spheres of a clump have the clump's, but for their ids.
  std::vector<double> (*values)(const PackingReport& report);
  /// Of a number. For a flag, the name of the grains that lack it.
  std::string_view unit;
};

std::span<const GrainArray> grain_arrays();
/// Null if there is none of this name.
const GrainArray* find_grain_array(std::string_view name);

/// Whether Hertz's law gives the forces at the contacts of a bed, or of the one being made.
bool has_contact_forces(const PackingReport& report);

}  // namespace grainpack
