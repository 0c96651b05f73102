#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "dem/geometry/container.hpp"
#include "dem/model/grain.hpp"
#include "dem/model/state.hpp"
#include "dem/model/units.hpp"

namespace grainpack {

/// The tangential force of a contact. It is kept as a share of the normal force, so that it holds
/// in any unit.
struct Traction {
  /// Places in the packing; `first` is never the later one. At a wall, both are the grain's.
  std::uint32_t first;
  std::uint32_t second;
  /// Towards the first. It tells a pair's periodic images apart, and a grain's walls.
  std::array<float, 3> normal;
  /// On the first.
  std::array<float, 3> share;

  std::uint64_t grains() const { return std::uint64_t{first} << 32 | second; }
  bool operator==(const Traction&) const = default;
};

/// Grains in a container. All lengths are in `unit`.
struct Packing {
  Container container;
  Unit unit;
  std::vector<Grain> grains;
  /// One per grain. Generated grains are numbered from 1.
  std::vector<std::uint64_t> ids;
  State state = State::free;
  /// The factor that all sizes took, over those asked for.
  double size_scale = 1;
  /// Counted from 1. Empty if all grains are of species 1.
  std::vector<std::uint32_t> species;
  /// In kg/m^3. Empty if all grains have the material's density.
  std::vector<double> densities;
  /// Whether grains reach above the fill height. It is then no lid, and only what lies below it
  /// is measured.
  bool is_cut = false;
  /// Whether friction holds the grains. The tractions that are not zero are then listed, in rising
  /// order of their grains.
  bool has_friction = false;
  std::vector<Traction> tractions;

  Index count() const { return static_cast<Index>(grains.size()); }

  std::uint32_t species_of(Index grain) const { return species.empty() ? 1 : species[grain]; }
  /// The highest number. A lower one may have no grains.
  std::uint32_t species_count() const { return species.empty() ? 1 : std::ranges::max(species); }
  double density_of(Index grain, const Material& material) const {
    return densities.empty() ? material.density : densities[grain];
  }

  bool has_lid() const { return traits(state).has_lid && !is_cut; }
  /// Whether a point counts in the measures.
  bool is_measured(Vec3 point) const {
    return !is_cut || point[container.up] <= container.filled_bounds().high[container.up];
  }

  /// The container, with a fill height only if that is a wall.
  Container vessel() const {
    Container walls = container;
    if (!has_lid()) walls.fill_height.reset();
    return walls;
  }
};

}  // namespace grainpack
