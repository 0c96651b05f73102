#pragma once

#include <numbers>
#include <optional>
#include <string>

#include "dem/model/state.hpp"
#include "dem/model/vec3.hpp"

namespace grainpack {

/// A sphere, or a disc in 2D. The alignment lets a GPU load one with two instructions.
struct alignas(16) Grain {
  Vec3 position;
  double radius = 0;

  bool operator==(const Grain&) const = default;
};

/// Its area in 2D.
constexpr double grain_volume(double diameter, int dim) {
  return std::numbers::pi / (2 * dim) * diameter * diameter * (dim == 3 ? diameter : 1);
}

/// What the grains are made of, and the gravity that they feel. SI units.
struct Material {
  double density = 2650;
  double young = 1e8;
  double poisson = 0.3;
  double gravity = 9.81;
  /// Coulomb's coefficients, between grains and at walls, if they were given. `friction_of` has the
  /// defaults.
  std::optional<double> friction;
  std::optional<double> wall_friction;
  /// Only decks use it.
  double restitution = 0.5;

  bool operator==(const Material&) const = default;
};

/// No solid is lighter than this in kg/m^3, and none is denser in g/cm^3.
inline constexpr double least_likely_density = 25;

/// What files keep of a species, beside its grains.
struct NamedMaterial {
  std::string name;
  Material material;

  bool operator==(const NamedMaterial&) const = default;
};

constexpr bool has_possible_contacts(const Material& material) {
  return material.friction.value_or(0) >= 0 && material.wall_friction.value_or(0) >= 0 &&
         material.restitution > 0 && material.restitution <= 1;
}

struct Friction {
  double between_grains = 0;
  double at_walls = 0;

  constexpr bool any() const { return between_grains > 0 || at_walls > 0; }
};

/// A bed that bears no load is made without friction, and its decks get a common value.
constexpr Friction friction_of(const Material& material, State state) {
  const double between_grains = material.friction.value_or(traits(state).bears_load ? 0 : 0.5);
  return {between_grains,
          material.wall_friction.value_or(traits(state).takes_stress ? 0 : between_grains)};
}

/// Four thirds of the effective modulus of two grains, as `HertzLaw` takes it.
constexpr double hertz_factor(const Material& material) {
  return 2 * material.young / (3 * (1 - material.poisson * material.poisson));
}

}  // namespace grainpack
