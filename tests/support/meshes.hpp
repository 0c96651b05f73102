// Meshes with known answers, the files that hold them, and a slow but sure distance.
#pragma once

#include <string>
#include <vector>

#include "dem/mesh/triangle.hpp"

namespace grainpack::test {

using Mesh = std::vector<Triangle>;

/// A point of the outline of a body of revolution.
struct Station {
  double radius;
  double z;
};

/// Turns an outline about the z axis in flat steps. Radius 0 closes an end.
Mesh revolved(const std::vector<Station>& outline, int sides);
/// Open at both ends.
Mesh tube(double radius, double bottom, double top, int sides);
/// Closed at both ends.
Mesh cylinder(double radius, double bottom, double top, int sides);
Mesh sphere(double radius, int sides);
Mesh torus(double major, double minor, int sides, int minor_sides);
/// A parallelogram.
Mesh plate(Vec3 corner, Vec3 along, Vec3 across);
Mesh box(Vec3 low, Vec3 high);
/// With no top.
Mesh open_box(Vec3 low, Vec3 high);

/// The exact volume of a revolved outline that starts and ends on the axis, or is a closed loop.
double revolved_volume(const std::vector<Station>& outline, int sides);
/// Whether a point lies within such a body.
bool in_revolved(const std::vector<Station>& outline, int sides, Vec3 point);

Mesh joined(const std::vector<Mesh>& parts);
Mesh moved(Mesh mesh, Vec3 shift);
/// About an axis through the origin, in radians.
Vec3 rotated(Vec3 point, Vec3 axis, double angle);
Mesh rotated(Mesh mesh, Vec3 axis, double angle);
Mesh inside_out(Mesh mesh);

std::string ascii_stl(const Mesh& mesh);
std::string binary_stl(const Mesh& mesh, std::string header = "");
std::string obj(const Mesh& mesh);
std::string ascii_ply(const Mesh& mesh);
std::string binary_ply(const Mesh& mesh, bool big_endian = false);

/// These share no code with the product's, and try every triangle.
double brute_distance(const Triangle& triangle, Vec3 point);
double brute_distance(const Mesh& mesh, Vec3 point);

}  // namespace grainpack::test
