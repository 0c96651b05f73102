#include "dem/measure/correlations.hpp"

#include "dem/shape/convex_sight.hpp"
#include "dem/shape/moments.hpp"

namespace grainpack {
namespace {

double dixon_formula(double ratio, double /*sphericity*/) {
  const double x = 1 / ratio;
  if (x <= 0.5) return 0.4 + 0.05 * x + 0.412 * x * x;
  if (x <= 0.536) return 0.528 + 2.464 * (x - 0.5);
  return 1 - 0.667 * x * x * x / std::sqrt(2 * x - 1);
}

bool is_plain_tube(const Container& container, const Core& core) {
  return container.dim() == 3 && container.round_axes() == 2 && !container.has_obstacles() &&
         core.bounds.extent().x == core.bounds.extent().y;
}

bool has_near_equal_sizes(const Packing& packing, double diameter) {
  // The deviation by volume, over the diameter. Sizes that are even within 10% of it have 0.058.
  constexpr double most_deviation = 0.06;
  double squares = 0;
  double volume = 0;
  for (Index b = 0; b < packing.body_count(); ++b) {
    const double size = 2 * packing.whole(b).radius / diameter;
    squares += size * size * size * (size - 1) * (size - 1);
    volume += size * size * size;
  }
  return squares <= most_deviation * most_deviation * volume;
}

/// The facets of a round shape lose nearly the same share of both surfaces.
double sphericity_of(const GrainShape& convex) {
  const std::vector<Triangle> surface = surface_of(convex);
  double area = 0;
  for (const Triangle& triangle : surface) area += norm(area_vector(triangle));
  const double volume = moments_of_surface(surface).volume;
  return std::cbrt(36 * std::numbers::pi * volume * volume) / area;
}

std::vector<MeanCorrelation> correlations_of(const GrainShape& convex, double sphericity) {
  constexpr double least_sphericity = 0.42;
  // The formula for cylinders has no term for their length, so it serves pellets, not coins or
  // rods.
  constexpr double most_aspect = 2 + 1e-9;
  const double aspect = convex.half_axes.z / convex.half_axes.x;
  std::vector<MeanCorrelation> found;
  if (convex.kind == ShapeKind::cylinder && std::max(aspect, 1 / aspect) <= most_aspect)
    found.push_back(benyahia_cylinders);
  if (sphericity > least_sphericity) found.push_back(benyahia_any_shape);
  return found;
}

void add_de_klerk(const Profile& measured, double porosity, double diameter, Correlations& found) {
  if (found.ratio < 2.02 || found.ratio > 20.3) return;
  // The profile's mean is linear in the bulk porosity.
  const auto excess_with = [&](double bulk) {
    double sum = 0;
    for (const double distance : measured.at) {
      const double depth = distance / diameter;
      sum += (found.ratio / 2 - depth) * (de_klerk_porosity(depth, bulk) - porosity);
    }
    return sum;
  };
  const double bulk = excess_with(0) / (excess_with(0) - excess_with(1));
  // Beyond these, the grains are denser than in any packing, or do not rest on each other.
  if (!(bulk > 0.26 && bulk < 0.55)) return;
  found.bulk_porosity = bulk;
  found.radial.bin_width = measured.bin_width;
  for (const double distance : measured.at)
    found.radial.add(distance, de_klerk_porosity(distance / diameter, bulk));
}

}  // namespace

const MeanCorrelation dixon_spheres{"Dixon (1988)", "spheres", 1, infinity, dixon_formula};
const MeanCorrelation benyahia_spheres{
    "Benyahia and O'Neill (2005)", "spheres", 1.5, 50,
    [](double ratio, double) { return 0.390 + 1.740 / std::pow(ratio + 1.140, 2); }};
const MeanCorrelation benyahia_cylinders{
    "Benyahia and O'Neill (2005)", "cylinders", 1.7, 26.3,
    [](double ratio, double) { return 0.373 + 1.703 / std::pow(ratio + 0.611, 2); }};
const MeanCorrelation benyahia_any_shape{
    "Benyahia and O'Neill (2005)", "any shape", 1.5, 50, [](double ratio, double sphericity) {
      return 0.1504 + 0.2024 / sphericity + 1.0814 / std::pow(ratio + 0.1226, 2);
    }};

double de_klerk_porosity(double distance, double bulk) {
  if (distance <= 0.637) return (2.14 * distance - 2.53) * distance + 1;
  return bulk +
         0.29 * std::exp(-0.6 * distance) * std::cos(2.3 * std::numbers::pi * (distance - 0.16)) +
         0.15 * std::exp(-0.9 * distance);
}

Correlations correlations_for(const Packing& packing, const Core& core, const Profile& radial,
                              double diameter) {
  if (!is_plain_tube(packing.container, core) || packing.has_clumps() ||
      !has_near_equal_sizes(packing, diameter))
    return {};
  Correlations found{.ratio = packing.container.bounds.extent().x / diameter};
  if (packing.is_convex()) {
    found.sphericity = sphericity_of(*packing.shapes.front());
    found.mean = correlations_of(*packing.shapes.front(), found.sphericity);
  } else {
    found.mean = {dixon_spheres, benyahia_spheres};
    add_de_klerk(radial, core.porosity, diameter, found);
  }
  std::erase_if(found.mean, [&](const MeanCorrelation& one) { return !one.covers(found.ratio); });
  return found;
}

}  // namespace grainpack
