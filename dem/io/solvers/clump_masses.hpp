// The masses of clumps, for programs that would add up those of their spheres, and so count the
// overlaps twice.
#pragma once

#include <string>

#include "dem/report/packing_report.hpp"

namespace grainpack {

/// For each row, the density at which a clump's spheres together have its mass and its centroid.
/// Their weights then act as the clump's does. Other grains keep their own.
std::vector<double> shared_densities(const PackingReport& report);

/// For each body, in kg/m^3.
std::vector<double> body_densities(const PackingReport& report);

/// As `positive_int_ids`, for the bodies.
std::vector<std::uint64_t> positive_body_ids(const Packing& packing);
/// The same, but 0 for a single sphere, which LAMMPS does not take as a rigid body.
std::vector<std::uint64_t> molecule_ids(const Packing& packing);

/// Ixx, Iyy, Izz, Ixy, Ixz and Iyz, with blanks between them.
std::string inertia_text(const Tensor& inertia);

}  // namespace grainpack
