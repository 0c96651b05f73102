// Charts as inline SVG.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/core/axis.hpp"
#include "analysis/core/html.hpp"

namespace meparalel {

struct Interval {
  double low = 0;
  double high = 0;
};

struct Point {
  double x = 0;
  double y = 0;
  /// The ends of an error bar along y.
  std::optional<Interval> bar;
  /// Written beside its dot or, in a crowded plot, in a numbered key below.
  std::string label;
};

enum class Line { solid, dashed, none };

enum class Marker { circle, square, triangle, diamond };

struct Series {
  /// Without a name, it stays out of the legend.
  std::string name;
  /// Those that an axis cannot show are skipped.
  std::vector<Point> points;
  Line line = Line::solid;
  /// A dot on each point, hollow if the line is dashed.
  bool dots = true;
  /// A place in the palette. By default, the series' place in its plot.
  std::optional<std::size_t> color;
  /// Hollow dots with any line.
  bool hollow = false;
  /// The shape of the dots tells series apart in a print without colour.
  Marker marker = Marker::circle;
  double radius = 3;
};

struct Plot {
  Axis x;
  Axis y;
  std::vector<Series> series;
  /// As wide as the page, and not half of it.
  bool wide = false;
  /// More entries of the legend, in grey, for what a kind of dot means in all series.
  std::vector<Series> keys;
};

/// Empty if the plot has no point to show.
Svg draw(const Plot& plot);

struct ShareBar {
  std::string label;
  /// One for each of the chart's parts, none negative. The bar shows their shares of the sum.
  std::vector<double> amounts;
};

struct ShareChart {
  std::vector<std::string> parts;
  std::vector<ShareBar> bars;
  /// Places in the palette. By default, each part's own.
  std::vector<std::size_t> colors;
};

/// Empty if no bar has any amount.
Svg draw(const ShareChart& chart);

}  // namespace meparalel
