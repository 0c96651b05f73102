#include "dem/speedup/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/core/svg.hpp"
#include "dem/speedup/amdahl.hpp"
#include "dem/speedup/findings.hpp"

namespace grainpack::timing {
namespace {

using meparalel::Interval;
using meparalel::Line;
using meparalel::Marker;
using meparalel::Plot;
using meparalel::Point;
using meparalel::Scale;
using meparalel::Series;

/// More curves than these, each with its bars and its fit, hide each other.
constexpr std::size_t most_scaling_counts = 3;
constexpr std::array series_markers{Marker::circle, Marker::square, Marker::triangle};
constexpr std::string_view interval_key = "Bars are 95% confidence intervals.";

Point ratio_point(double x, const Ratio& ratio, double factor = 1) {
  Point point{x, factor * ratio.value};
  if (const auto& bar = ratio.interval) point.bar = Interval{factor * bar->low, factor * bar->high};
  return point;
}

Series guide_line(std::string name, std::vector<Point> points) {
  return {.name = std::move(name),
          .points = std::move(points),
          .line = Line::dashed,
          .dots = false,
          .color = meparalel::svg::grey};
}

Series amdahl_curve(const AmdahlFit& fit, double serial_seconds, std::size_t color) {
  constexpr int steps = 32;
  Series curve{.dots = false, .color = color};
  for (int k = 0; k <= steps; ++k) {
    const double threads = std::pow(fit.threads.back(), 1.0 * k / steps);
    curve.points.push_back({threads, serial_seconds / fit.seconds_on(threads)});
  }
  return curve;
}

/// The largest counts that have a speed-up on several threads, the largest first.
std::vector<Index> scaling_counts(const Study& study, Solver solver) {
  std::vector<Index> counts = study.counts(solver);
  std::erase_if(counts, [&](Index count) {
    return std::ranges::none_of(study.on_cpu(solver, count), [&](const Measured* run) {
      return run->what.method.threads > 1 && study.efficiency(*run);
    });
  });
  std::ranges::reverse(counts);
  counts.resize(std::min(counts.size(), most_scaling_counts));
  return counts;
}

void show_solver_scaling(meparalel::Page& page, const Study& study, Solver solver) {
  const std::vector<Index> counts = scaling_counts(study, solver);
  if (counts.empty()) return;
  Plot speedups{.y = {"speed-up over serial", Scale::log}};
  Plot efficiencies{.y = {"parallel efficiency (%)", Scale::linear, {0, 100}}};
  std::set<double> ladder;
  bool has_fit = false;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    Series speedup{.name = grains_text(counts[k]), .color = k, .marker = series_markers.at(k)};
    Series efficiency = speedup;
    const std::vector<const Measured*> runs = study.on_cpu(solver, counts[k]);
    for (const Measured* run : runs) {
      // Serial is the point at one thread, unless that was timed too.
      if (run == runs[0] && runs[1]->what.method.threads == 1) continue;
      const double threads = run->what.method.threads;
      const Ratio ratio = *study.speedup(*run, &Measured::solve);
      ladder.insert(threads);
      speedup.points.push_back(ratio_point(threads, ratio));
      efficiency.points.push_back(ratio_point(threads, ratio, 100 / threads));
    }
    efficiencies.series.push_back(efficiency);
    if (const auto fit = fit_amdahl(study, solver, counts[k]); fit && fit->holds()) {
      speedup.name += fmt::format(", {} serial", share_text(fit->serial_share()));
      speedups.series.push_back(amdahl_curve(*fit, *runs[0]->solve.median(), k));
      has_fit = true;
    }
    speedup.line = Line::none;
    speedups.series.push_back(speedup);
  }
  if (has_fit) speedups.keys = {{.name = "Amdahl's law", .dots = false}};
  const double most = *ladder.rbegin();
  speedups.x = efficiencies.x = {"threads", Scale::log, {}, {ladder.begin(), ladder.end()}};
  speedups.series.insert(speedups.series.begin(), guide_line("ideal", {{1, 1}, {most, most}}));
  efficiencies.series.insert(efficiencies.series.begin(),
                             guide_line("ideal", {{1, 100}, {most, 100}}));
  const std::string crowding =
      study.cores > 0 && most > study.cores
          ? fmt::format(" Beyond {}, the threads share cores.", study.cores)
          : "";
  page.figure(draw(speedups),
              fmt::format("Strong scaling of the {} solve{}. {}{}", name(solver),
                          has_fit ? ", with fits of Amdahl's law" : "", interval_key, crowding));
  page.figure(draw(efficiencies),
              fmt::format("The speed-up of the {} solve, divided by its threads. {}{}",
                          name(solver), interval_key, crowding));
}

using PointOf = std::function<std::optional<Point>(const Measured&)>;

/// One series per method: a colour for each back end, and dashes for the dense solver.
Plot plot_by_count(const Study& study, meparalel::Axis y, const PointOf& point_of) {
  Plot plot{.x = {"grains", Scale::log}, .y = std::move(y)};
  for (const Method& method : study.main_methods()) {
    const auto place = static_cast<std::size_t>(method.backend);
    Series series{.name = label(method),
                  .line = method.solver == Solver::dense ? Line::dashed : Line::solid,
                  .color = place,
                  .marker = series_markers.at(place)};
    for (const Measured& run : study.runs) {
      if (run.what.method != method) continue;
      plot.x.includes.push_back(run.what.count);
      if (const auto point = point_of(run)) series.points.push_back(*point);
    }
    if (!series.points.empty()) plot.series.push_back(std::move(series));
  }
  return plot;
}

}  // namespace

void show_scaling(meparalel::Page& page, const Study& study) {
  const auto is_shown = [&](Solver solver) { return !scaling_counts(study, solver).empty(); };
  if (std::ranges::none_of(all_solvers, is_shown)) return;
  page.heading("Scaling with threads");
  for (const Solver solver : all_solvers) show_solver_scaling(page, study, solver);
}

void show_process_scaling(meparalel::Page& page, const ProcessStudy& study) {
  Plot speedups{.y = {"speed-up over the plain run", Scale::log}};
  Plot shares{.y = {"communication (% of the solve)", Scale::linear, {0, 100}}};
  std::set<double> ladder;
  for (auto run = study.runs.rbegin(); run != study.runs.rend(); ++run) {
    const std::optional<Ratio> ratio = study.speedup(*run, &ProcessRun::solve);
    if (!run->what.processes || !ratio) continue;
    const std::string grains = grains_text(run->what.count);
    if (shares.series.empty() || shares.series.back().name != grains) {
      const std::size_t place = shares.series.size();
      if (place == most_scaling_counts) break;
      shares.series.push_back({.name = grains, .color = place, .marker = series_markers.at(place)});
      speedups.series.push_back(shares.series.back());
    }
    const double processes = *run->what.processes;
    ladder.insert(processes);
    speedups.series.back().points.push_back(ratio_point(processes, *ratio));
    shares.series.back().points.push_back({processes, 100 * *run->communication_share()});
  }
  if (ladder.empty()) {
    return page.paragraph("There is no plot, as no count was timed both with and without MPI.");
  }
  ladder.insert(1);
  const double most = *ladder.rbegin();
  speedups.x = shares.x = {"processes", Scale::log, {1}, {ladder.begin(), ladder.end()}};
  speedups.series.insert(speedups.series.begin(), guide_line("ideal", {{1, 1}, {most, most}}));
  page.figure(draw(speedups), fmt::format("Strong scaling of the solve. {}", interval_key));
  page.figure(draw(shares), "The time in sums and exchanges, as a mean over the processes.");
}

void show_by_count(meparalel::Page& page, const Study& study, Span span) {
  const Plot times =
      plot_by_count(study, {fmt::format("time of the {} (s)", span_name(span)), Scale::log},
                    [&](const Measured& run) -> std::optional<Point> {
                      const Samples& samples = run.*span;
                      if (samples.seconds.empty()) return std::nullopt;
                      Point point{static_cast<double>(run.what.count), *samples.median()};
                      const auto [fastest, slowest] = std::ranges::minmax(samples.seconds);
                      if (samples.spread()) point.bar = Interval{fastest, slowest};
                      return point;
                    });
  if (times.series.empty()) return page.paragraph("None was timed, so there is no plot.");
  page.figure(draw(times), "Median time. Bars reach from the fastest run to the slowest.");

  Plot speedups = plot_by_count(
      study, {fmt::format("speed-up of the {} over serial", span_name(span)), Scale::log},
      [&](const Measured& run) -> std::optional<Point> {
        const std::optional<Ratio> ratio = study.speedup(run, span);
        if (!ratio || run.what.method.backend == lm::Backend::serial) return std::nullopt;
        return ratio_point(run.what.count, *ratio);
      });
  if (speedups.series.empty()) {
    return page.paragraph(
        "There is no plot of speed-up, as no count was timed on both serial and another back end.");
  }
  const std::vector<meparalel::Tick> axis = ticks(speedups.x, {});
  speedups.series.insert(speedups.series.begin(),
                         guide_line("serial", {{axis.front().value, 1}, {axis.back().value, 1}}));
  page.figure(draw(speedups),
              fmt::format("Against serial with the same solver, where both were measured. {}",
                          interval_key));
}

void show_stage_shares(meparalel::Page& page, const Study& study) {
  for (const Solver solver : all_solvers) {
    meparalel::ShareChart chart{.parts = study.stage_names()};
    for (const Method& method : study.main_methods()) {
      for (const Measured& run : study.runs) {
        if (method.solver != solver || run.what.method != method || run.stages.empty()) continue;
        meparalel::ShareBar bar{fmt::format(
            "{}{}, {}", name(method.backend),
            method.backend == lm::Backend::cpu ? fmt::format(" ×{}", method.threads) : "",
            run.what.count)};
        for (const std::string& stage : chart.parts) bar.amounts.push_back(*run.share(stage));
        chart.bars.push_back(std::move(bar));
      }
    }
    if (chart.bars.empty()) continue;
    page.figure(
        draw(chart),
        fmt::format("The shares of the stages in the {} solve, by back end and count of grains.",
                    name(solver)));
  }
}

}  // namespace grainpack::timing
