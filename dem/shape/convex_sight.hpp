// Lines through convex shapes, for pictures and for probes of the porosity.
#pragma once

#include <optional>

#include "dem/shape/grain_shape.hpp"

namespace grainpack {

/// The part of a line that lies in a shape, in multiples of its direction.
struct Chord {
  double enter;
  double leave;
  /// Outward, where the line leaves.
  Vec3 normal;
};

inline constexpr Chord whole_line{-INFINITY, INFINITY, {}};

/// Keeps what lies behind a plane. A chord is empty unless it enters before it leaves.
void clip_chord(Chord& chord, Vec3 normal, double height, Vec3 origin, Vec3 direction);

/// Through an ellipsoid with these inverse half axes, of which the last may be 0. The normal has
/// any length.
Chord through_quadric(Vec3 inverse, Vec3 origin, Vec3 direction);

/// In the shape's own frame.
std::optional<Chord> chord_through(const GrainShape& convex, Vec3 origin, Vec3 direction);

inline bool is_inside(const GrainShape& convex, Vec3 point) {
  const std::optional<Chord> chord = chord_through(convex, point, {0.48, 0.6, 0.64});
  return chord && chord->enter < 0 && chord->leave > 0;
}

/// A shape's surface in triangles, whose corners lie on it.
std::vector<Triangle> surface_of(const GrainShape& convex);

}  // namespace grainpack
