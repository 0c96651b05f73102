#include <algorithm>
#include <span>

#include "analysis/core/charts/charts.hpp"
#include "analysis/core/svg.hpp"

namespace meparalel {
namespace {

constexpr std::size_t most_dots = 60;

/// Keeps the ends, and the lowest and highest point of each stretch, so that the outline stays.
std::vector<Point> thinned(const std::vector<Point>& points, std::size_t stretches) {
  if (points.size() <= 2 * stretches) return points;
  std::vector kept{points.front()};
  for (std::size_t k = 0; k < stretches; ++k) {
    const std::span stretch(points.begin() + k * points.size() / stretches,
                            points.begin() + (k + 1) * points.size() / stretches);
    const auto [low, high] = std::ranges::minmax_element(stretch, {}, &Point::y);
    kept.insert(kept.end(), {*std::min(low, high), *std::max(low, high)});
  }
  kept.push_back(points.back());
  return kept;
}

/// A line through all marks, and dots on the rejected ones.
template <class Place>
void add_steps(Plot& plot, const Trace& trace, const Place& place) {
  std::vector<Point> all;
  std::vector<Point> rejected;
  for (std::size_t k = 0; k < trace.marks.size(); ++k) {
    const Point point = place(k + 1.0, trace.marks[k]);
    if (!plot.y.can_show(point.y)) continue;
    all.push_back(point);
    if (!trace.marks[k].accepted) rejected.push_back(point);
  }
  plot.series = {{.name = "step", .points = thinned(all, 400), .dots = all.size() <= most_dots},
                 {.name = "rejected step",
                  .points = thinned(rejected, 100),
                  .line = Line::none,
                  .color = svg::red}};
}

/// Reaching 5, the axis has no ticks between whole numbers.
Axis counting_axis(const char* label) { return {label, Scale::linear, {0, 5}}; }

}  // namespace

Plot cost_plot(const Trace& trace, Along along) {
  const bool is_positive =
      std::ranges::any_of(trace.marks, [](const Mark& mark) { return mark.cost > 0; }) &&
      std::ranges::none_of(trace.marks, [](const Mark& mark) { return mark.cost < 0; });
  Plot plot{.x = along == Along::time ? Axis{"Time (s)"} : counting_axis("Iteration"),
            .y = {"Cost", is_positive ? Scale::log : Scale::linear}};
  add_steps(plot, trace, [&](double iteration, const Mark& mark) {
    return Point{along == Along::time ? mark.time : iteration, mark.cost};
  });
  return plot;
}

std::vector<std::size_t> criteria_of(const Trace& trace) {
  std::map<std::size_t, std::size_t> iterations;
  std::size_t last = 0;
  for (const Mark& mark : trace.marks) {
    if (mark.criterion) iterations[last = *mark.criterion] += 1;
  }
  if (iterations.empty()) return {};
  const std::size_t most = std::ranges::max_element(iterations, {}, [](const auto& entry) {
                             return entry.second;
                           })->first;
  return most == last ? std::vector{last} : std::vector{last, most};
}

Plot criterion_plot(const Trace& trace, std::size_t criterion) {
  Plot plot{.x = counting_axis("Iteration"), .y = {trace.names[criterion], Scale::log}};
  std::vector<Point> values;
  std::vector<Point> goals;
  std::vector<Point> met;
  for (std::size_t k = 0; k < trace.marks.size(); ++k) {
    const Mark& mark = trace.marks[k];
    if (mark.criterion != criterion) continue;
    if (plot.y.can_show(mark.value)) values.push_back({k + 1.0, mark.value});
    if (plot.y.can_show(mark.goal)) goals.push_back({k + 1.0, mark.goal});
    if (mark.value == 0) met.push_back({k + 1.0});
  }
  plot.series = {{.name = "after each step",
                  .points = thinned(values, 400),
                  .dots = values.size() <= most_dots}};
  if (!goals.empty()) {
    plot.series.push_back({.name = "goal",
                           .points = {goals.front(), goals.back()},
                           .line = Line::dashed,
                           .dots = false,
                           .color = svg::grey});
  }
  if (!met.empty()) {
    // A logarithmic axis has no place for 0, so it stands under the least of the values.
    const double floor = (values.empty() ? 1 : std::ranges::min(values, {}, &Point::y).y) / 3;
    for (Point& point : met) point.y = floor;
    plot.series.push_back({.name = "none left (off the scale)",
                           .points = thinned(met, 100),
                           .line = Line::none,
                           .hollow = true});
  }
  return plot;
}

Plot inner_iterations_plot(const Trace& trace) {
  Plot plot{.x = counting_axis("Iteration"), .y = counting_axis("Inner iterations")};
  add_steps(plot, trace, [](double iteration, const Mark& mark) {
    return Point{iteration, static_cast<double>(mark.inner_iterations)};
  });
  return plot;
}

}  // namespace meparalel
