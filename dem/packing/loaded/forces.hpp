// What acts on the grains of a loaded bed. Forces are in the units of the residuals' weights.
#pragma once

#include "dem/packing/residuals.hpp"

namespace grainpack {

/// The settings of a stage. All that is zero is switched off.
struct Loading {
  /// Contacts follow Hertz's law, and are not linear springs.
  bool hertz = false;
  /// The overlap of a typical contact, over its span.
  double strain = 0;
  /// A grain's weight, over its radius cubed.
  Vec3 gravity;

  /// Radii are unknowns between these, if the second is set.
  double least_radius = 0;
  double most_radius = 0;
  /// A spring, this many times as stiff as a contact, draws each radius to `size_target` times
  /// the radius of its rank.
  double size_stiffness = 0;
  double size_target = 0;
  /// Gaps under this share of their span are residuals too. Their loss levels off there, and its
  /// slope at contact is the force of an overlap of `strain`.
  double gap_reach = 0;

  constexpr bool sizes_are_free() const { return most_radius > 0; }
};

/// What a pair, or a grain and a wall, do to each other.
struct Interaction {
  double push = 0;
  /// Of the gap residual. It goes on within an overlap, so that the cost is smooth.
  double pull = 0;
  /// Of `push`, for the linear model.
  double stiffness = 0;
  double cost = 0;
};

struct Forces {
  Residuals residuals;
  Loading loading;
  /// The grains before a step. Stiffnesses go by their radii, so that a step changes none.
  View<const Grain> before;
  /// As the bed has them.
  View<const double> radii;
  View<const std::uint32_t> ranks;

  /// How far beyond touching pairs interact, in spans. The spans change a little within a step.
  LM_HOST_DEVICE double reach() const { return 1.25 * loading.gap_reach; }

  /// The stiffness of a typical contact of grain i.
  LM_HOST_DEVICE double scale(Index i) const {
    return residuals.scale(i) * (loading.hertz ? 1.5 * std::sqrt(loading.strain) : 1);
  }

  LM_HOST_DEVICE Interaction interaction(Index i, const Residual& residual) const {
    const bool wall = residual.other == Residual::wall;
    // A rigid wall is twice as stiff as the residual's weight makes it.
    double weight = (wall ? 2 : 1) * residual.weight;
    if (loading.sizes_are_free()) {
      const double own = before[i].radius;
      const double other = wall ? 0 : before[residual.other].radius;
      weight = 2 * residuals.weight_per_radius * (wall ? own : own * other / (own + other));
    }
    const double reduced_radius = weight / (2 * residuals.weight_per_radius);
    const double overlap = std::max(residual.overlap, 0.0);
    if (loading.hertz) return hertz(overlap, reduced_radius, wall);

    Interaction result{weight * overlap, 0, weight, weight * overlap * overlap / 2};
    if (loading.gap_reach > 0) {
      // The span, for equal grains. A large neighbour must not drag a small grain about.
      const double span = (wall ? 1 : 4) * reduced_radius;
      const double most_pull = weight * loading.strain * span;
      const double range = loading.gap_reach * span;
      const double closed = std::max(1 + std::min(residual.overlap, 0.0) / range, 0.0);
      result.pull = most_pull * closed;
      result.cost -= most_pull * (range * closed * closed / 2 + overlap);
    }
    return result;
  }

  LM_HOST_DEVICE Vec3 weight_of(Index i) const {
    const double radius = residuals.grains[i].radius;
    return radius * radius * radius * loading.gravity;
  }

  LM_HOST_DEVICE double size_stiffness(Index i) const {
    if (loading.size_stiffness == 0) return 0;
    return loading.size_stiffness * residuals.weight_per_radius * radii[ranks[i]];
  }

  /// The residual of the size spring.
  LM_HOST_DEVICE double size_shortfall(Index i) const {
    if (loading.size_stiffness == 0) return 0;
    return loading.size_target * radii[ranks[i]] - residuals.grains[i].radius;
  }

  /// Of the weight and the size spring.
  LM_HOST_DEVICE double own_cost(Index i) const {
    const double shortfall = size_shortfall(i);
    return size_stiffness(i) * shortfall * shortfall / 2 -
           dot(weight_of(i), residuals.grains[i].position - residuals.walls.box.low);
  }

 private:
  /// The true force is this times 4/3 of the pair's modulus, over `weight_per_radius`.
  LM_HOST_DEVICE Interaction hertz(double overlap, double reduced_radius, bool wall) const {
    const double modulus = (wall ? 2 : 1) * residuals.weight_per_radius;
    const double push = modulus * std::sqrt(reduced_radius * overlap) * overlap;
    // A light contact stiffens as it closes, and the linear model must expect that.
    const double least = (overlap > 0 ? 0.1 : 1) * loading.strain * reduced_radius;
    const double expected = std::max(overlap, least);
    return {push, 0, 1.5 * modulus * std::sqrt(reduced_radius * expected), 0.4 * push * overlap};
  }
};

}  // namespace grainpack
