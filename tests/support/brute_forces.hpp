// The forces in a loaded bed, over all pairs, images and triangles. This shares no code with the
// product.
#pragma once

#include "dem/job/packing.hpp"

namespace grainpack::test {

/// In SI units.
struct Equilibrium {
  double mean_stress = 0;
  /// The mean net force on a grain over the mean contact force.
  double unbalanced = 0;
  /// The upward push of the walls.
  double support = 0;
  /// Grains with weight that no force chain holds, and that could fall or roll.
  int unsupported = 0;
  /// Along the axes, with the tangential forces.
  Vec3 stresses;
  /// As `unbalanced`, for the torque over the radius.
  double unbalanced_torque = 0;
  /// The largest tangential force, over Coulomb's limit.
  double most_mobilized = 0;
  /// The part of `support` that comes from friction.
  double frictional_support = 0;
};

/// Grains have weight if the bed is settled.
Equilibrium equilibrium_of(const Packing& packing, const Material& material = {});

/// The share of the solids that is in grains with two contacts or more, one of them with a grain.
/// `gap` is relative to the mean diameter.
double share_in_contact(const Packing& packing, double gap);

}  // namespace grainpack::test
