#include "analysis/core/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "analysis/core/point_labels.hpp"
#include "analysis/core/svg.hpp"

namespace meparalel {
namespace {

using namespace svg;

/// The series with only what its axes can show, and with its colour settled.
Series visible(const Plot& plot, std::size_t place) {
  Series series = plot.series[place];
  series.color = series.color.value_or(place);
  std::erase_if(series.points, [&](const Point& point) {
    return !plot.x.can_show(point.x) || !plot.y.can_show(point.y);
  });
  for (Point& point : series.points) {
    if (point.bar && !(plot.y.can_show(point.bar->low) && plot.y.can_show(point.bar->high))) {
      point.bar.reset();
    }
  }
  // A line through one point has no length.
  if (series.points.size() == 1) series.dots = true;
  return series;
}

std::string polyline(const Series& series, std::string_view corners) {
  if (series.line == Line::none) return {};
  return fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"{}/>)",
                     corners, color(*series.color),
                     series.line == Line::dashed ? R"( stroke-dasharray="5 4")" : "");
}

/// Its area is about that of the circle.
std::string marker_corners(Marker marker, double x, double y, double radius) {
  const int count = marker == Marker::triangle ? 3 : 4;
  const double reach = (marker == Marker::triangle ? 1.35 : 1.25) * radius;
  std::string corners;
  for (int k = 0; k < count; ++k) {
    const double angle = 2 * std::numbers::pi * (k + (marker == Marker::square ? 0.5 : 0)) / count;
    corners +=
        fmt::format("{:.1f},{:.1f} ", x + reach * std::sin(angle), y - reach * std::cos(angle));
  }
  return corners;
}

/// The label shows when the pointer rests on the dot.
std::string dot(const Series& series, double x, double y, std::string_view label = {}) {
  if (!series.dots) return {};
  const std::string_view ink = color(*series.color);
  const bool is_round = series.marker == Marker::circle;
  const std::string_view tag = is_round ? "circle" : "polygon";
  return fmt::format(
      R"(<{} {} fill="{}" stroke="{}" stroke-width="1.5"{}>)", tag,
      is_round ? fmt::format(R"(cx="{:.1f}" cy="{:.1f}" r="{:g}")", x, y, series.radius)
               : fmt::format(R"(points="{}")", marker_corners(series.marker, x, y, series.radius)),
      series.hollow || series.line == Line::dashed ? "#fff" : ink, ink,
      label.empty() ? "/" : fmt::format("><title>{}</title></{}", escape(label), tag));
}

std::string trace(const Series& series, const Ruler& x, const Ruler& y) {
  const std::string_view ink = color(*series.color);
  std::string corners;
  std::string marks;
  for (const Point& point : series.points) {
    const double at = x(point.x);
    corners += fmt::format("{:.1f},{:.1f} ", at, y(point.y));
    if (point.bar) {
      const double low = y(point.bar->low);
      const double high = y(point.bar->high);
      marks += segment(at, low, at, high, ink) + segment(at - 4, low, at + 4, low, ink) +
               segment(at - 4, high, at + 4, high, ink);
    }
    marks += dot(series, at, y(point.y), point.label);
  }
  return polyline(series, corners) + marks;
}

/// Unlabelled dots along a series' line, which keep labels off it.
void add_line_obstacles(const Series& series, const Ruler& x, const Ruler& y,
                        std::vector<Labelled>& dots) {
  constexpr double spacing = 6;
  for (std::size_t k = 1; k < series.points.size() && series.line != Line::none; ++k) {
    const Labelled from{x(series.points[k - 1].x), y(series.points[k - 1].y)};
    const Labelled to{x(series.points[k].x), y(series.points[k].y)};
    const int steps = static_cast<int>(std::hypot(to.x - from.x, to.y - from.y) / spacing);
    for (int step = 0; step < steps; ++step) {
      const double share = (step + 0.5) / steps;
      dots.push_back({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share), "", 0});
    }
  }
}

void add_key(Legend& legend, const Series& series) {
  legend.add(polyline(series, fmt::format("0,0 {},0", Legend::key_width)) +
                 dot(series, Legend::key_width / 2, 0),
             series.name);
}

PointLabels dot_labels(const std::vector<Series>& shown, const Ruler& x, const Ruler& y) {
  std::vector<Labelled> dots;
  for (const Series& series : shown) {
    add_line_obstacles(series, x, y, dots);
    if (!series.dots) continue;
    for (const Point& point : series.points) {
      dots.push_back({x(point.x), y(point.y), point.label, series.radius});
    }
  }
  return point_labels(dots, {x.from, y.to - 8, x.to + 24, y.from});
}

/// The texts of numbered dots, in columns from `top` down. Returns the markup and its room.
std::pair<std::string, double> number_key(const std::vector<std::string>& texts, double width,
                                          double top) {
  constexpr double row_height = 16;
  constexpr double indent = 42;
  double widest = 0;
  for (const std::string& text : texts) widest = std::max(widest, text_width(text));
  const auto columns = static_cast<std::size_t>(std::max(width / (indent + widest), 1.0));
  const std::size_t rows = (texts.size() + columns - 1) / columns;
  std::string markup;
  for (std::size_t k = 0; k < texts.size(); ++k) {
    const std::size_t column = k / rows;
    const double x = indent + column * width / columns;
    const double y = top + (k % rows + 0.5) * row_height;
    markup += text_at(x - 8, y, "end", std::to_string(k + 1));
    markup += text_at(x, y, "start", fitted(texts[k], width - indent));
  }
  return {markup, rows > 0 ? (rows + 1) * row_height : 0};
}

double widest_label(const std::vector<Tick>& marks) {
  double widest = 0;
  for (const Tick& tick : marks) widest = std::max(widest, TickLabel(tick, marks).width());
  return widest;
}

std::string grid(const Plot& plot, const Ruler& x, const Ruler& y) {
  std::string markup;
  for (const Tick& tick : y.ticks) {
    const double at = y(tick.value);
    markup += segment(x.from, at, x.to, at, tick.label.empty() ? "#eef0f3" : grid_ink);
    if (tick.label.empty()) continue;
    markup += segment(x.from - 4, at, x.from, at, axis_ink) +
              TickLabel(tick, y.ticks).at(x.from - 8, at, "end");
  }
  return markup + bottom_axis(x, plot.x.label, y.to, y.from) +
         segment(x.from, y.from, x.from, y.to, axis_ink) +
         fmt::format(R"svg(<g transform="rotate(-90)">{}</g>)svg",
                     text_at(-(y.from + y.to) / 2, 10, "middle", plot.y.label));
}

std::string_view part_color(const ShareChart& chart, std::size_t part) {
  return color(part < chart.colors.size() ? chart.colors[part] : part);
}

std::string stack(const ShareChart& chart, const ShareBar& bar, double left, double right,
                  double top) {
  const double sum = std::accumulate(bar.amounts.begin(), bar.amounts.end(), 0.0);
  const double middle = top + line_height / 2;
  std::string markup = text_at(left - 8, middle, "end", fitted(bar.label, left - 13));
  double x = left;
  for (std::size_t k = 0; k < chart.parts.size(); ++k) {
    if (!(bar.amounts.at(k) > 0)) continue;
    const double share = bar.amounts[k] / sum;
    const double length = share * (right - left);
    const std::string percent = fmt::format("{:.0f}%", 100 * share);
    // Thinned, the colours are all light enough to write on.
    markup += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{}" fill="{}" )"
                          R"(opacity=".65"><title>{} {}</title></rect>)",
                          x, top + 1, length, line_height - 2, part_color(chart, k),
                          escape(chart.parts[k]), percent);
    if (length > text_width(percent) + 2) {
      markup += text_at(x + length / 2, middle, "middle", percent);
    }
    x += length;
  }
  return markup;
}

}  // namespace

Svg draw(const Plot& plot) {
  std::vector<Series> shown;
  std::vector<double> xs;
  std::vector<double> ys;
  const double width = plot.wide ? full_width : half_width;
  Legend legend(width);
  for (std::size_t k = 0; k < plot.series.size(); ++k) {
    const Series& series = shown.emplace_back(visible(plot, k));
    for (const Point& point : series.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
      if (point.bar) ys.insert(ys.end(), {point.bar->low, point.bar->high});
    }
    if (!series.name.empty() && !series.points.empty()) add_key(legend, series);
  }
  for (Series key : plot.keys) {
    key.color = grey;
    add_key(legend, key);
  }

  if (xs.empty()) return {};

  const double top = legend.height() + 12;
  // Plots side by side end level, unless a legend is very long.
  const double bottom = std::max(top + 260, plot.wide ? 480.0 : 332.0);
  const Ruler y{plot.y.scale, ticks(plot.y, std::move(ys)), bottom, top};
  const std::vector<Tick> along = ticks(plot.x, std::move(xs));
  const Ruler x{plot.x.scale, along, std::max(72.0, 32 + widest_label(y.ticks)),
                width - std::max(24.0, 4 + widest_label(along) / 2)};
  const PointLabels labels = dot_labels(shown, x, y);
  std::string body = legend.markup() + grid(plot, x, y);
  for (const Series& series : shown) body += trace(series, x, y);
  const auto [key, key_height] = number_key(labels.key, width, bottom + 54);
  return finish(width, bottom + 46 + key_height, body + labels.markup + key);
}

Svg draw(const ShareChart& chart) {
  double widest = 0;
  for (const ShareBar& bar : chart.bars) widest = std::max(widest, text_width(bar.label));
  const double width = 14 + widest > half_width / 2 ? full_width : half_width;
  const double left = std::min(14 + widest, width / 2);

  Legend legend(width);
  for (std::size_t k = 0; k < chart.parts.size(); ++k) {
    const auto has_it = [&](const ShareBar& bar) { return bar.amounts.at(k) > 0; };
    if (std::ranges::none_of(chart.bars, has_it)) continue;
    legend.add(fmt::format(R"(<rect y="-6" width="{}" height="12" fill="{}" opacity=".65"/>)",
                           Legend::key_width, part_color(chart, k)),
               chart.parts[k]);
  }

  if (legend.markup().empty()) return {};

  std::string body = legend.markup();
  double top = legend.height() + 8;
  for (const ShareBar& bar : chart.bars) {
    body += stack(chart, bar, left, width - 10, top);
    top += line_height;
  }
  return finish(width, top + 6, body);
}

}  // namespace meparalel
