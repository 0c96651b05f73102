// The surface of one grain in triangles.
#pragma once

#include "dem/flow/shell.hpp"
#include "dem/shape/grain_shape.hpp"

namespace grainpack {

/// How finely a curved surface is cut. A sphere is an icosahedron whose edges are each cut into
/// `frequency` parts, and the other shapes are cut to about the same error.
struct Faceting {
  int frequency = 6;

  constexpr int sphere_triangles() const { return 20 * frequency * frequency; }
  /// As shares of the radius: how far a facet sags below its corners at most, and how far those
  /// corners then stand out, so that the volume is the true one.
  constexpr double sag() const { return 0.3 / (frequency * frequency); }
  constexpr double overshoot() const { return 0.22 / (frequency * frequency); }
};

/// In the frame and at the size of the shape, which is null for a sphere. A convex grain is shrunk
/// about its centroid, and each sphere of a clump about its own centre. The shell has the true
/// volume of what is left.
Shell grain_shell(const GrainShape* shape, Faceting faceting, double shrink);

}  // namespace grainpack
