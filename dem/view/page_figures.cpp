#include "dem/view/page_figures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/core/plot.hpp"
#include "analysis/core/svg.hpp"
#include "dem/measure/core_porosity.hpp"
#include "dem/report/curves.hpp"
#include "dem/report/porosity_text.hpp"

namespace grainpack {
namespace {

using meparalel::Line;
using meparalel::Page;
using meparalel::Plot;
using meparalel::Scale;

/// The measured curve is solid, and the others are dashed. Lengths are divided by `scale`.
std::vector<meparalel::Series> series_of(const CurveSet& set, double scale) {
  std::vector<meparalel::Series> all;
  for (const auto& [source, x, y] : set.curves) {
    meparalel::Series series{
        .name = source, .line = all.empty() ? Line::solid : Line::dashed, .dots = false};
    for (std::size_t k = 0; k < x.size(); ++k) series.points.push_back({x[k] / scale, y[k]});
    all.push_back(std::move(series));
  }
  return all;
}

meparalel::Series level_line(double from, double to, double value, std::string name = "") {
  return {.name = std::move(name),
          .points = {{from, value}, {to, value}},
          .line = Line::dashed,
          .dots = false,
          .color = meparalel::svg::grey};
}

Plot porosity_plot(const CurveSet& set, double diameter, std::string along) {
  return {.x = {std::move(along), Scale::linear, {0}},
          .y = {"porosity", Scale::linear, {0, 1}},
          .series = series_of(set, diameter)};
}

/// In a wide bed, the layers at the wall would be squeezed into the plot's edge.
void keep_wall_zone(Plot& plot, const Container& container, double diameter) {
  constexpr double widest_whole = 12;
  constexpr double wall_zone = 8;
  const RadialSpan walls(container);
  const double width = walls.width() / diameter;
  if (width <= widest_whole) return;
  if (walls.inner > 0) {
    meparalel::Series inner = plot.series.front();
    for (meparalel::Point& point : inner.points) point.x = width - point.x;
    plot.series.front().name = "outer wall";
    inner.name = "inner wall";
    plot.series.push_back(std::move(inner));
    plot.x.label = "distance from the wall / d";
  }
  const double shown = walls.inner > 0 ? std::min(wall_zone, width / 2) : wall_zone;
  for (meparalel::Series& series : plot.series)
    std::erase_if(series.points, [&](const meparalel::Point& point) { return point.x > shown; });
}

void add_radial_figure(Page& page, const Packing& packing, const Structure& structure) {
  const Container& container = packing.container;
  const double diameter = structure.sauter_diameter;
  Plot plot = porosity_plot(
      radial_curves(structure), diameter,
      container.kind->has_core ? "distance from the outer wall / d" : "distance from the wall / d");
  keep_wall_zone(plot, container, diameter);
  if (plot.series.empty() || plot.series.front().points.size() < 2) return;
  const Core& core = structure.core.value();
  plot.series.push_back(level_line(0, plot.series.front().points.back().x, core.porosity,
                                   core.margin > 0 ? "mean of the core" : "mean"));
  const Correlations& correlations = structure.correlations;
  page.figure(
      draw(plot),
      fmt::format("The radial porosity profile, on {}{}.{}",
                  container.dim() == 2          ? "circles about the centre"
                  : container.round_axes() == 2 ? "cylinders about the axis"
                                                : "spheres about the centre",
                  core.margin > 0 ? ", " + core_extent_text(packing, structure) : "",
                  correlations.radial.at.empty()
                      ? ""
                      : fmt::format(" De Klerk's curve has a bulk porosity of {:.3f}, which gives "
                                    "it the same mean.",
                                    correlations.bulk_porosity)));
}

void add_tube_figure(Page& page, const Structure& structure) {
  const Correlations& correlations = structure.correlations;
  if (correlations.mean.empty()) return;
  Plot plot{.x = {"tube diameter D / d", Scale::log},
            .y = {"mean porosity", Scale::linear, {0.35}},
            .series = series_of(tube_curves(structure), structure.sauter_diameter)};
  plot.series.front().name = "this bed's core";
  plot.series.front().line = Line::none;
  plot.series.front().dots = true;
  plot.series[1].line = Line::solid;
  std::vector<std::string> values;
  values.reserve(correlations.mean.size());
  for (const MeanCorrelation& correlation : correlations.mean) {
    values.push_back(
        fmt::format("{:.3f} by {}", correlations.porosity_by(correlation), correlation.name()));
  }
  page.figure(draw(plot),
              fmt::format("The core's porosity of {:.3f}, beside correlations for tubes that were "
                          "filled at random. At D/d = {:.3g}, they give {}.",
                          structure.core.value().porosity, correlations.ratio,
                          fmt::join(values, ", and ")));
}

void add_height_figure(Page& page, const PackingReport& report, const Structure& structure) {
  const Container& container = report.packing.container;
  const double diameter = structure.sauter_diameter;
  const int up = container.up;
  if (structure.porosity_by_height.at.size() < 2) return;
  Plot plot = porosity_plot(height_curves(structure), diameter, "height / d");
  const Domain filled = container.filled_bounds();
  const bool has_core = structure.core && structure.core->margin > 0;
  const Domain& span = has_core ? structure.core->bounds : filled;
  plot.series.push_back(level_line(
      (span.low[up] - filled.low[up]) / diameter, (span.high[up] - filled.low[up]) / diameter,
      has_core ? structure.core->porosity : 1 - report.statistics.solid_fraction,
      has_core ? "mean of the core" : "mean"));
  page.figure(draw(plot),
              fmt::format("The porosity in layers along {}, from the container's lowest point.{}",
                          "xyz"[up], has_core ? " The dashed line spans the core." : ""));
}

void add_wall_figure(Page& page, const Packing& packing, const Structure& structure) {
  // Without obstacles, the radial profile shows the same wall, and is not blurred by the ends.
  const bool has_radial =
      !structure.radial_porosity.at.empty() && packing.container.listed_obstacles().empty();
  if (has_radial || structure.porosity_by_wall_distance.at.size() < 2) return;
  Plot plot = porosity_plot(wall_curves(structure), structure.sauter_diameter,
                            "distance from the nearest wall / d");
  plot.series.front().name.clear();
  page.figure(draw(plot),
              fmt::format("The porosity against the distance from the nearest wall{}.",
                          packing.container.listed_obstacles().empty() ? "" : " or obstacle"));
}

std::string meaning_of_diameter(const PackingReport& report, double diameter) {
  const Packing& packing = report.packing;
  const bool is_equal = report.statistics.smallest_diameter == report.statistics.largest_diameter;
  const std::string_view equivalent =
      packing.container.dim() == 3 ? "sphere of equal volume" : "disc of equal area";
  return fmt::format("Lengths are in units of d = {:.4g} {}, the {}diameter of the grains{}.",
                     diameter, packing.unit.name, is_equal ? "" : "Sauter mean ",
                     packing.bodies.empty() ? "" : fmt::format(", each taken as a {}", equivalent));
}

}  // namespace

void add_porosity_figures(Page& page, const PackingReport& report, const Structure& structure) {
  page.heading("Porosity");
  page.paragraph(meaning_of_diameter(report, structure.sauter_diameter));
  add_radial_figure(page, report.packing, structure);
  add_tube_figure(page, structure);
  add_height_figure(page, report, structure);
  add_wall_figure(page, report.packing, structure);
}

void add_grain_figures(Page& page, const PackingReport& report, const Structure& structure) {
  const Statistics& statistics = report.statistics;
  std::vector<std::pair<Plot, std::string>> figures;
  // Another program's equal grains may differ by the rounding of its file.
  if (statistics.largest_diameter > 1.01 * statistics.smallest_diameter) {
    // A logarithmic axis has too few ticks for a narrow grading. Steps stay off the frame.
    const bool is_wide = statistics.largest_diameter > 4 * statistics.smallest_diameter;
    Plot plot{.x = {fmt::format("diameter ({})", report.packing.unit.name),
                    is_wide ? Scale::log : Scale::linear,
                    {0.99 * statistics.smallest_diameter, 1.01 * statistics.largest_diameter}},
              .y = {"passing (% by mass)", Scale::linear, {0, 100}},
              .series = series_of(grading_curves(report), 1)};
    plot.series.front().name = plot.series.size() > 1 ? "achieved" : "";
    figures.emplace_back(std::move(plot), "The grading curve.");
  }

  if (!hardly_touch(statistics)) {
    Plot plot{.x = {"contacts of a grain", Scale::linear, {0, 8}},
              .y = {"grains (%)", Scale::linear, {0}},
              .series = series_of(contact_curves(report), 1)};
    plot.series.front().name.clear();
    plot.series.front().dots = true;
    // The few large grains of a wide grading have hundreds, and would be lost on the axis.
    constexpr std::size_t most_linear_contacts = 30;
    if (meparalel::Series& shares = plot.series.front();
        shares.points.size() > most_linear_contacts) {
      std::erase_if(shares.points, [](const meparalel::Point& point) { return point.y == 0; });
      shares.line = Line::none;
      plot.y = {plot.y.label, Scale::log};
    }
    figures.emplace_back(
        std::move(plot),
        fmt::format("The contacts of a grain with grains and walls, {}.",
                    statistics.contact_gap > 0
                        ? fmt::format("within {:g} of a diameter", statistics.contact_gap)
                        : "where they press on each other"));
  }

  const Profile& pairs = structure.pair_correlation;
  // Its shells must fit between the walls. In a narrow or a small bed few do, and it is mostly
  // noise.
  constexpr Index least_grains = 100;
  constexpr double least_reach = 4;
  if (report.packing.body_count() >= least_grains && !pairs.at.empty() &&
      pairs.at.back() >= least_reach * structure.mean_diameter) {
    Plot plot{.x = {"distance between centres r / d", Scale::linear, {0}},
              .y = {"g(r)", Scale::linear, {0}},
              .series = series_of(pair_curves(structure), structure.sauter_diameter)};
    plot.series.front().name.clear();
    plot.series.push_back(level_line(0, plot.series.front().points.back().x, 1));
    figures.emplace_back(std::move(plot),
                         "The pair correlation. Without long-range order, it settles at 1.");
  }

  if (!figures.empty()) page.heading("Grains and their neighbours");
  for (const auto& [plot, caption] : figures) page.figure(draw(plot), caption);
}

void add_convergence_figure(Page& page, const Run& run, State state) {
  // The cost of any other state is an energy, which follows its load and need not fall.
  if (state != State::free) return;
  meparalel::Series costs{.dots = run.iterations() <= 100};
  const Index stride = std::max<Index>(lm::divide_up(run.iterations(), 1000), 1);
  for (Index k = (run.iterations() + stride - 1) % stride; k < run.iterations(); k += stride) {
    if (run.costs[k] != 0) costs.points.push_back({k + 1.0, std::abs(run.costs[k])});
  }
  if (costs.points.size() < 5) return;
  const auto [least, most] = std::ranges::minmax(costs.points, {}, &meparalel::Point::y);
  if (most.y < 10 * least.y) return;
  page.heading("Convergence");
  page.figure(
      draw(Plot{.x = {"Levenberg-Marquardt iteration", Scale::linear, {0}},
                .y = {"cost", Scale::log},
                .series = {costs}}),
      "Half the sum of squared overlaps. It rises where a class of smaller grains is added.");
}

}  // namespace grainpack
