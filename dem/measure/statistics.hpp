#pragma once

#include "dem/job/packing.hpp"
#include "dem/measure/orientation.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace grainpack {

inline constexpr double default_contact_gap = 1e-3;

/// Friction acts only where grains press on each other, and stiff grains overlap by less than the
/// default gap.
constexpr double usual_contact_gap(bool has_friction) {
  return has_friction ? 0 : default_contact_gap;
}

/// What a packing is like, measured from its grains alone.
struct Statistics {
  double solid_fraction = 0;

  double smallest_diameter = 0;
  double largest_diameter = 0;
  /// By mass.
  double d10 = 0;
  double d50 = 0;
  double d90 = 0;

  /// Over the smaller diameter of the pair. Walls count too.
  double max_overlap = 0;
  /// Grains touch if their gap is at most this share of their mean diameter.
  double contact_gap = default_contact_gap;
  /// The mean number of contacts, walls included: of all grains, and of those with two or more.
  /// With friction, two can hold a grain.
  double mean_coordination = 0;
  double mechanical_coordination = 0;
  /// The same once the rattlers are removed.
  double coordination = 0;
  double rattler_fraction = 0;

  /// For grains that are not single spheres. Two clumps may have several contacts, and the first
  /// counts the bodies that a body touches, without the rattlers.
  double touching_bodies = 0;
  OrientationOrder orientation;
  /// For each grain: its contacts, with walls and rattlers too, and 1 if it is a rattler.
  std::vector<std::int32_t> contacts;
  std::vector<std::uint8_t> rattlers;
};

/// The packing has at least one grain, with its centre below any fill height. For a part, the
/// figures are the whole bed's, and the two lists are those of the part's own rows.
Statistics measure(const Packing& packing, lm::Executor& exec,
                   double contact_gap = default_contact_gap);

/// As `measure`, for a generated packing. Throws if it has overlaps that its state does not allow.
Statistics measure_and_check(const Packing& packing, lm::Executor& exec,
                             double contact_gap = default_contact_gap);

}  // namespace grainpack
