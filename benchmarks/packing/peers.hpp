// Other programs, on jobs that grainpack does too. Each works in `folder`, and returns nothing if
// it is not installed.
#pragma once

#include <filesystem>
#include <istream>
#include <optional>

#include "dem/job/packing.hpp"

namespace grainpack {

struct PeerResult {
  Packing packing;
  double seconds = 0;
};

/// These separate spheres of diameter 1 in a periodic cube: by LAMMPS's conjugate gradients on one
/// core, or by JAX-MD's FIRE on the GPU.
std::optional<PeerResult> pack_with_lammps(Index count, double solid_fraction,
                                           const std::filesystem::path& folder);
std::optional<PeerResult> pack_with_jax_md(Index count, double solid_fraction,
                                           const std::filesystem::path& folder);

/// The same for dimers of ratio 1.4, as rigid bodies.
std::optional<PeerResult> pack_dimers_with_lammps(Index count, double solid_fraction,
                                                  const std::filesystem::path& folder);

/// Has LAMMPS compress a dilute periodic bed of quartz, in metres, to 100 kPa with friction 0.5,
/// until its unbalanced force ratio is under 1e-3. Prints its solid fraction, and returns its
/// seconds.
std::optional<double> consolidate_with_lammps(const Packing& dilute,
                                              const std::filesystem::path& folder);

/// As a shell gives it for a program that it cannot find.
inline constexpr int status_if_missing = 127;

/// Reads the centres of so many spheres of diameter 1 in a periodic cube.
inline Packing read_unit_spheres(std::istream& centres, Index count, double side) {
  Packing packing;
  packing.container.bounds = {.high = {side, side, side}, .periodic = {true, true, true}};
  for (Vec3 centre; centres >> centre.x >> centre.y >> centre.z;)
    packing.grains.push_back({centre, 0.5});
  if (packing.count() != count) throw std::runtime_error("a peer has lost grains");
  return packing;
}

}  // namespace grainpack
