// The contact between two materials, for the solver, the measures and the decks alike.
#pragma once

#include <algorithm>

#include "dem/contact/friction.hpp"
#include "dem/model/grain.hpp"

namespace grainpack {

/// A rigid wall's contact with a material is that of the material with itself, but for its
/// friction.
struct MaterialPair {
  /// As `hertz_factor` and `mindlin_ratio` give them for one material.
  double hertz_factor;
  double stiffness_ratio;
  double friction;
};

/// The two compliances add up (Johnson, 1985), and the smoother surface is the one that slides.
constexpr MaterialPair pair_of(const Material& a, const Material& b, State state) {
  const double friction =
      std::min(friction_of(a, state).between_grains, friction_of(b, state).between_grains);
  if (a.young == b.young && a.poisson == b.poisson)
    return {hertz_factor(a), mindlin_ratio(a.poisson), friction};
  const double normal = 1 / hertz_factor(a) + 1 / hertz_factor(b);
  const double tangential = 1 / (hertz_factor(a) * mindlin_ratio(a.poisson)) +
                            1 / (hertz_factor(b) * mindlin_ratio(b.poisson));
  return {2 / normal, normal / tangential, friction};
}

constexpr MaterialPair pair_with_wall(const Material& material, State state) {
  return {hertz_factor(material), mindlin_ratio(material.poisson),
          friction_of(material, state).at_walls};
}

}  // namespace grainpack
