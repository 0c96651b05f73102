// A DEM program's file of grains has no place for tangential forces, but the program builds its
// tangential springs from velocities. So one long time step, in which nothing is moved, can wind
// them up to the forces of a bed.
#pragma once

#include "dem/job/packing.hpp"

namespace grainpack {

struct WindUp {
  /// The length of that step. It makes the velocities too small to raise a damping force, or to
  /// disturb a run that ignores them.
  static constexpr double seconds = 1e6;

  /// For each grain, in m/s and rad/s.
  std::vector<Vec3> velocities;
  std::vector<Vec3> spins;
  /// Of the cell along each periodic axis, in 1/s. A grain's image is faster by this times its
  /// shift.
  Vec3 strain_rate;
};

/// Where contacts have more tangential forces than their grains have freedoms, these cannot all be
/// met. What is left over then exerts no net force or torque. For a part, the fit is that of the
/// whole bed, and the lists are those of the part's own rows.
WindUp fit_wind_up(const Packing& packing, const Material& material, int threads = 0);

/// What the step leaves in the contacts, within Coulomb's limit. The packing is no part.
std::vector<Traction> tractions_after(const WindUp& wind_up, const Packing& packing,
                                      const Material& material, int threads = 0);

}  // namespace grainpack
