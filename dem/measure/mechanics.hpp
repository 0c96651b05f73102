// The contacts of a packing, and their forces, measured from its grains, tractions and material.
// Forces and stresses are in SI units.
#pragma once

#include <array>

#include "dem/job/packing.hpp"
#include "dem/model/grain.hpp"

namespace grainpack {

class LocalBed;

/// Two grains that touch. In a narrow periodic box they can do so twice, or be the same grain.
struct TouchingPair {
  /// Places in the packing; `first` is never the later one.
  std::uint32_t first;
  std::uint32_t second;
  /// From the first centre to the second, or to its image across a periodic face.
  Vec3 branch;
  /// Between the surfaces. Negative for an overlap.
  double gap;

  /// Zero if the centres coincide.
  Vec3 normal() const {
    const double length = norm(branch);
    return length > 0 ? Vec3{branch.x / length, branch.y / length, branch.z / length} : Vec3{};
  }
};

/// The pairs of rows whose gap is at most `contact_gap` of their mean diameter, in rising
/// order. The spheres of one clump make none. The packing is no part.
std::vector<TouchingPair> list_contacts(const Packing& packing, double contact_gap,
                                        int threads = 0);
/// Those whose first row is the process's own.
std::vector<TouchingPair> list_contacts(const LocalBed& local, int threads);

struct Mechanics {
  /// The mean over the container's volume, wall contacts included. Compression is positive.
  /// In Pa, or in N/m in 2D.
  std::array<Vec3, 3> stress{};
  double mean_stress = 0;
  /// The normal one, in N, over the contacts that overlap.
  double mean_contact_force = 0;
  /// The mean size of a grain's net force, over that. Grains have weight if the bed is settled.
  double unbalanced_force_ratio = 0;
  /// With friction or clumps: the same for a grain's net torque over its radius, and the share
  /// of the contacts with friction that are within 1% of Coulomb's limit.
  double unbalanced_torque_ratio = 0;
  double sliding_fraction = 0;
};

/// By Hertz's law, in N. 0 across a gap.
double contact_force(const Packing& packing, const Material& material, const TouchingPair& contact);

Mechanics measure_mechanics(const Packing& given, const Material& material, int threads = 0);

}  // namespace grainpack
