// Mindlin's tangential spring under Coulomb's limit, for the solver and for the measures alike.
#pragma once

#include "dem/model/vec3.hpp"

namespace grainpack {

/// A contact's tangential stiffness over its normal one. It is the same at a rigid wall.
constexpr double mindlin_ratio(double poisson) { return 2 * (1 - poisson) / (2 - poisson); }

/// From a grain's centre to where its contact acts: the middle of the overlap, as in LAMMPS,
/// LIGGGHTS and YADE.
constexpr double lever_arm(double radius, double overlap) { return radius - overlap / 2; }

/// The force of the tangential spring, for each length of slip.
constexpr double tangential_stiffness(double push, double overlap, double stiffness_ratio) {
  return 1.5 * stiffness_ratio * push / overlap;
}

/// The slip at which a Hertz contact starts to slide.
constexpr double most_slip(double overlap, double friction, double stiffness_ratio) {
  return friction * overlap / (1.5 * stiffness_ratio);
}

/// The part of a vector that lies in a contact's plane, shortened to at most `most`.
LM_HOST_DEVICE inline Vec3 capped_in_plane(Vec3 vector, Vec3 normal, double most) {
  const Vec3 flat = vector - dot(vector, normal) * normal;
  const double squared = dot(flat, flat);
  return squared > most * most ? most / std::sqrt(squared) * flat : flat;
}

}  // namespace grainpack
