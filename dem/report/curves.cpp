#include "dem/report/curves.hpp"

#include <fmt/format.h>

#include "dem/measure/body_contacts.hpp"

namespace grainpack {
namespace {

constexpr int curves_format = 1;

std::vector<Curve> measured_curve(const Profile& profile) {
  if (profile.at.empty()) return {};
  return {{"measured", profile.at, profile.values}};
}

/// With a step at every quarter of a percent or more.
Curve achieved_grading(const Packing& packing) {
  const int dim = packing.container.dim();
  std::vector<double> sizes;
  for (Index b = 0; b < packing.body_count(); ++b) {
    const Grain& grain = packing.whole(b);
    if (packing.is_measured(grain.position)) sizes.push_back(2 * grain.radius);
  }
  std::ranges::sort(sizes);
  const double solids = solid_volume(sizes, dim);
  Curve curve{"measured", {sizes.front()}, {0}};
  double passing = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const bool new_size = i > 0 && sizes[i] != sizes[i - 1];
    if (new_size && passing > curve.y.back() + 0.25) {
      curve.x.insert(curve.x.end(), {sizes[i - 1], sizes[i]});
      curve.y.insert(curve.y.end(), {passing, passing});
    }
    passing += 100 * grain_volume(sizes[i], dim) / solids;
  }
  curve.x.push_back(sizes.back());
  curve.y.push_back(100);
  return curve;
}

Curve asked_grading(const SizeDistribution& sizes) {
  constexpr int steps = 400;
  Curve curve{.source = "asked"};
  for (int k = 0; k <= steps; ++k) {
    curve.x.push_back(sizes.quantile(1.0 * k / steps, Basis::mass));
    curve.y.push_back(100.0 * k / steps);
  }
  return curve;
}

}  // namespace

CurveSet radial_curves(const Structure& structure) {
  CurveSet set{"radial_porosity", "distance_from_side_wall", "porosity",
               measured_curve(structure.radial_porosity)};
  if (const Profile& published = structure.correlations.radial; !published.at.empty())
    set.curves.push_back({std::string(de_klerk_source), published.at, published.values});
  return set;
}

CurveSet tube_curves(const Structure& structure) {
  const Correlations& correlations = structure.correlations;
  const double diameter = structure.sauter_diameter;
  CurveSet set{"core_porosity", "tube_diameter", "porosity"};
  if (correlations.mean.empty()) return set;
  set.curves.push_back(
      {"measured", {correlations.ratio * diameter}, {structure.core.value().porosity}});
  for (const MeanCorrelation& correlation : correlations.mean) {
    // Between 2 and 20, the wall's effect goes from large to slight.
    const double least = std::max(correlation.least_ratio, std::min(correlations.ratio, 2.0));
    const double most = std::min(correlation.most_ratio, std::max(correlations.ratio, 20.0));
    constexpr int steps = 80;
    Curve curve{.source = correlation.name()};
    for (int k = 0; k <= steps; ++k) {
      const double ratio = least * std::pow(most / least, 1.0 * k / steps);
      curve.x.push_back(ratio * diameter);
      curve.y.push_back(correlation.formula(ratio, correlations.sphericity));
    }
    set.curves.push_back(std::move(curve));
  }
  return set;
}

CurveSet height_curves(const Structure& structure) {
  return {"porosity_by_height", "height", "porosity", measured_curve(structure.porosity_by_height)};
}

CurveSet wall_curves(const Structure& structure) {
  return {"porosity_by_wall_distance", "distance_from_nearest_wall", "porosity",
          measured_curve(structure.porosity_by_wall_distance)};
}

CurveSet pair_curves(const Structure& structure) {
  return {"pair_correlation", "distance_between_centres", "g",
          measured_curve(structure.pair_correlation)};
}

CurveSet grading_curves(const PackingReport& report) {
  CurveSet set{"grading", "diameter", "percent_passing", {achieved_grading(report.packing)}};
  const Statistics& statistics = report.statistics;
  if (report.asked_sizes && statistics.smallest_diameter < statistics.largest_diameter)
    set.curves.push_back(asked_grading(*report.asked_sizes));
  return set;
}

CurveSet contact_curves(const PackingReport& report) {
  const Packing& packing = report.packing;
  // Each row of a clump has the contacts of the whole.
  std::vector<bool> is_counted(packing.body_count());
  Curve curve{.source = "measured"};
  Index bodies = 0;
  for (Index row = 0; row < packing.count(); ++row) {
    if (is_counted[packing.body_place(row)] || !is_row_measured(packing, row)) continue;
    is_counted[packing.body_place(row)] = true;
    const std::size_t contacts = report.statistics.contacts[row];
    curve.y.resize(std::max(curve.y.size(), contacts + 1));
    ++curve.y[contacts];
    ++bodies;
  }
  for (double& share : curve.y) {
    curve.x.push_back(static_cast<double>(curve.x.size()));
    share = 100 * share / bodies;
  }
  return {"contacts", "contacts", "percent_of_grains", {curve}, false};
}

std::string curves_csv(const PackingReport& report, const Structure& structure) {
  std::string text = "curve,source,x_name,x,unit,x_in_diameters,y_name,y,format\n";
  for (const CurveSet& set :
       {radial_curves(structure), tube_curves(structure), height_curves(structure),
        wall_curves(structure), pair_curves(structure), grading_curves(report),
        contact_curves(report)}) {
    for (const auto& [source, x, y] : set.curves) {
      for (std::size_t k = 0; k < x.size(); ++k) {
        const std::string length = set.x_is_length
                                       ? fmt::format("{},{:.9g}", report.packing.unit.name,
                                                     x[k] / structure.sauter_diameter)
                                       : ",";
        text += fmt::format("{},{},{},{:.9g},{},{},{:.9g},{}\n", set.name, source, set.x_name, x[k],
                            length, set.y_name, y[k], curves_format);
      }
    }
  }
  return text;
}

}  // namespace grainpack
