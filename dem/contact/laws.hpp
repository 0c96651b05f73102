// The contact laws, for the solver and for the measures alike. Kernels take one as a template
// argument. A law sees only how two surfaces meet, and nothing of what they belong to.
#pragma once

#include <algorithm>

#include "dem/model/vec3.hpp"

namespace grainpack {

struct Indentation {
  /// Negative across a gap.
  double overlap;
  /// The stiffness of a linear spring here.
  double weight;
  /// One over the sum of the curvatures. A wall counts as flat.
  double reduced_radius;
  bool at_wall;
};

struct Response {
  double push = 0;
  double pull = 0;
  /// Of `push`, for the linear model.
  double stiffness = 0;
  double cost = 0;
};

/// A spring that only pushes.
struct LinearLaw {
  /// How far beyond touching pairs interact, in spans.
  static constexpr double reach = 0;
  /// The stiffness of a typical contact, over its weight.
  LM_HOST_DEVICE static double relative_stiffness() { return 1; }
  /// In proportion to the root of the cost, for `FacetShares`.
  LM_HOST_DEVICE static double root_energy(double overlap) { return overlap; }
  LM_HOST_DEVICE static double root_energy_slope(double /*overlap*/) { return 1; }

  LM_HOST_DEVICE Response operator()(const Indentation& at) const {
    const double overlap = std::max(at.overlap, 0.0);
    return {at.weight * overlap, 0, at.weight, at.weight * overlap * overlap / 2};
  }
};

/// Hertz's law for elastic spheres. A rigid wall doubles the pair's modulus.
struct HertzLaw {
  static constexpr double reach = 0;
  /// A light contact stiffens as it closes, and the linear model must expect that. So it takes the
  /// overlap to be at least this share of a typical one.
  static constexpr double least_expected_share = 0.1;

  /// Four thirds of the effective modulus of two grains.
  double modulus;
  /// The overlap of a typical contact, over its span. Only the linear model needs it.
  double strain = 0;

  LM_HOST_DEVICE double relative_stiffness() const { return 1.5 * std::sqrt(strain); }
  LM_HOST_DEVICE static double root_energy(double overlap) {
    return overlap * std::sqrt(std::sqrt(overlap));
  }
  LM_HOST_DEVICE static double root_energy_slope(double overlap) {
    return 1.25 * std::sqrt(std::sqrt(overlap));
  }

  LM_HOST_DEVICE double force(double overlap, double reduced_radius, bool at_wall) const {
    if (overlap <= 0) return 0;
    return (at_wall ? 2 : 1) * modulus * std::sqrt(reduced_radius * overlap) * overlap;
  }

  /// The force over the overlap to the power of 1.5.
  LM_HOST_DEVICE double factor(double reduced_radius, bool at_wall) const {
    return force(1, reduced_radius, at_wall);
  }

  /// The inverse of `force`.
  LM_HOST_DEVICE double overlap(double push, double reduced_radius, bool at_wall) const {
    const double ratio = push / ((at_wall ? 2 : 1) * modulus);
    return std::cbrt(ratio * ratio / reduced_radius);
  }

  LM_HOST_DEVICE Response operator()(const Indentation& at) const {
    const double push = force(at.overlap, at.reduced_radius, at.at_wall);
    const double least = (at.overlap > 0 ? least_expected_share : 1) * strain * at.reduced_radius;
    const double root = std::sqrt(at.reduced_radius * std::max(at.overlap, least));
    return {push, 0, 1.5 * ((at.at_wall ? 2 : 1) * modulus) * root, 0.4 * push * at.overlap};
  }
};

/// A law in a mesh, whose facets share their forces by `FacetShares`. It is a type of its own so
/// that the kernels for other containers need no room for that.
template <class Law>
struct AmongFacets : Law {};

template <class Law>
inline constexpr bool shares_facets = false;
template <class Law>
inline constexpr bool shares_facets<AmongFacets<Law>> = true;

/// A spring, and a pull that closes small gaps. The pull fades out at `range` times the span, and
/// at contact it is the force of an overlap of `strain`. It goes on within an overlap, so that the
/// cost is smooth.
struct GapClosingLaw {
  /// A wider gap is left for a new grain to fill.
  static constexpr double range = 0.1;
  /// The spans change a little within a step.
  static constexpr double reach = 1.25 * range;

  double strain;

  LM_HOST_DEVICE static double relative_stiffness() { return 1; }

  LM_HOST_DEVICE Response operator()(const Indentation& at) const {
    Response response = LinearLaw()(at);
    // The span, for equal grains. A large neighbour must not drag a small grain about.
    const double span = (at.at_wall ? 1 : 4) * at.reduced_radius;
    const double most_pull = at.weight * strain * span;
    const double width = range * span;
    const double closed = std::max(1 + std::min(at.overlap, 0.0) / width, 0.0);
    response.pull = most_pull * closed;
    response.cost -= most_pull * (width * closed * closed / 2 + std::max(at.overlap, 0.0));
    return response;
  }
};

}  // namespace grainpack
