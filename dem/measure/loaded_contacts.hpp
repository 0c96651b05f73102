// The contacts of a packing that bear a load, with the forces that its material and its tractions
// give.
#pragma once

#include "dem/measure/mechanics.hpp"

namespace grainpack {

/// Lengths are in the packing's unit, and forces in N.
struct LoadedContact {
  /// Places in the packing; `first` is never the later one.
  std::uint32_t first;
  std::uint32_t second;
  bool at_wall;
  /// Towards the first.
  Vec3 normal;
  /// From the second centre to the first, or from the wall.
  double length;
  double overlap;
  double push;
  /// On the first, within Coulomb's limit.
  Vec3 tangential;
  /// Coulomb's coefficient here, and the tangential stiffness over the normal one.
  double friction;
  double stiffness_ratio;

  Vec3 force() const { return push * normal + tangential; }
};

/// The pairs in rising order, and then the contacts with walls, which are rigid. What fixed grains
/// do to each other and to the walls is left out. The packing is no part.
std::vector<LoadedContact> loaded_contacts(const Packing& packing, const Material& material,
                                           int threads = 0);
/// Those whose first row is the process's own.
std::vector<LoadedContact> loaded_contacts(const LocalBed& bed, const Material& material,
                                           int threads);

/// In N, on the first grain of a pair.
Vec3 tangential_force(const Packing& packing, const Material& material, const TouchingPair& pair);

/// Each body's, in N. Zero unless the bed is settled.
std::vector<Vec3> weights_of(const Packing& packing, const Material& material);

}  // namespace grainpack
