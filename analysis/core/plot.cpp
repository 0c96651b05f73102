#include "analysis/core/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace meparalel {
namespace {

// Lengths are in pixels.
constexpr double width = 550;
constexpr double line_height = 20;
/// SVG cannot lay text out, so room for it is reckoned from a generous mean width.
constexpr double letter_width = 7;

/// The first seven are Okabe and Ito's, which stay apart in the common colour blindnesses.
std::string_view color(std::size_t place) {
  constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                               "#56b4e9", "#f0e442", "#8c8c8c", "#8e6bbf", "#a9805b"};
  return palette[place % palette.size()];
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" dy=".35em" text-anchor="{}">{}</text>)", x, y,
                     anchor, escape(text));
}

std::string segment(double x1, double y1, double x2, double y2, std::string_view stroke) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}"/>)", x1, y1, x2, y2,
                     stroke);
}

Svg finish(double height, std::string_view body) {
  return {fmt::format(R"(<svg width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
                      R"(font-size="12" fill="#1d2329" role="img">{2}</svg>)",
                      width, height, body)};
}

/// Keys and their names, flowing in rows across the top.
class Legend {
 public:
  static constexpr double key_width = 26;

  /// `key` is drawn rightwards from the origin.
  void add(std::string_view key, std::string_view name) {
    const double length = key_width + 16 + letter_width * name.size();
    if (markup_.empty() || x_ + length > width) {
      x_ = 10;
      height_ += line_height;
    }
    markup_ +=
        fmt::format(R"svg(<g transform="translate({:.0f} {:.0f})">{}{}</g>)svg", x_,
                    height_ - line_height / 2, key, text_at(key_width + 5, 0, "start", name));
    x_ += length;
  }

  double height() const { return height_; }
  const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
  double x_ = 0;
  double height_ = 0;
};

/// An axis laid between two pixels.
struct Ruler {
  Scale scale;
  std::vector<Tick> ticks;
  double from;
  double to;

  double operator()(double value) const {
    const auto along = [&](double v) { return scale == Scale::log ? std::log(v) : v; };
    const double low = along(ticks.front().value);
    return from + (to - from) * (along(value) - low) / (along(ticks.back().value) - low);
  }
};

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
  return series;
}

std::string polyline(const Series& series, std::string_view corners) {
  if (series.line == Line::none) return {};
  return fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"{}/>)",
                     corners, color(*series.color),
                     series.line == Line::dashed ? R"( stroke-dasharray="5 4")" : "");
}

std::string dot(const Series& series, double x, double y) {
  if (!series.dots) return {};
  const std::string_view ink = color(*series.color);
  return fmt::format(
      R"(<circle cx="{:.1f}" cy="{:.1f}" r="3" fill="{}" stroke="{}" stroke-width="1.5"/>)", x, y,
      series.line == Line::dashed ? "#fff" : ink, ink);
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
    marks += dot(series, at, y(point.y));
  }
  return polyline(series, corners) + marks;
}

std::string grid(const Plot& plot, const Ruler& x, const Ruler& y) {
  const auto ink = [](const Tick& tick) { return tick.label.empty() ? "#eef0f3" : "#d5dae0"; };
  std::string markup;
  for (const Tick& tick : x.ticks) {
    const double at = x(tick.value);
    markup += segment(at, y.from, at, y.to, ink(tick));
    if (!tick.label.empty()) markup += text_at(at, y.from + 14, "middle", tick.label);
  }
  for (const Tick& tick : y.ticks) {
    const double at = y(tick.value);
    markup += segment(x.from, at, x.to, at, ink(tick));
    if (!tick.label.empty()) markup += text_at(x.from - 8, at, "end", tick.label);
  }
  return markup + segment(x.from, y.from, x.to, y.from, "#535d68") +
         segment(x.from, y.from, x.from, y.to, "#535d68") +
         text_at((x.from + x.to) / 2, y.from + 34, "middle", plot.x.label) +
         fmt::format(R"svg(<g transform="rotate(-90)">{}</g>)svg",
                     text_at(-(y.from + y.to) / 2, 10, "middle", plot.y.label));
}

std::string stack(const ShareChart& chart, const ShareBar& bar, double left, double top) {
  const double sum = std::accumulate(bar.amounts.begin(), bar.amounts.end(), 0.0);
  const double middle = top + line_height / 2;
  std::string markup = text_at(left - 8, middle, "end", bar.label);
  double x = left;
  for (std::size_t k = 0; k < chart.parts.size(); ++k) {
    if (!(bar.amounts.at(k) > 0)) continue;
    const double share = bar.amounts[k] / sum;
    const double length = share * (width - 10 - left);
    const std::string percent = fmt::format("{:.0f}%", 100 * share);
    // Thinned, the colours are all light enough to write on.
    markup +=
        fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{}" fill="{}" )"
                    R"(opacity=".65"><title>{} {}</title></rect>)",
                    x, top + 1, length, line_height - 2, color(k), escape(chart.parts[k]), percent);
    if (length > letter_width * (percent.size() + 1)) {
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
  Legend legend;
  for (std::size_t k = 0; k < plot.series.size(); ++k) {
    const Series& series = shown.emplace_back(visible(plot, k));
    for (const Point& point : series.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
      if (point.bar) ys.insert(ys.end(), {point.bar->low, point.bar->high});
    }
    if (series.name.empty() || series.points.empty()) continue;
    legend.add(polyline(series, fmt::format("0,0 {},0", Legend::key_width)) +
                   dot(series, Legend::key_width / 2, 0),
               series.name);
  }

  const double top = legend.height() + 12;
  // Plots side by side end level, unless a legend is very long.
  const double bottom = std::max(top + 260, 332.0);
  const Ruler x{plot.x.scale, ticks(plot.x, std::move(xs)), 72, width - 24};
  const Ruler y{plot.y.scale, ticks(plot.y, std::move(ys)), bottom, top};
  std::string body = legend.markup() + grid(plot, x, y);
  for (const Series& series : shown) body += trace(series, x, y);
  return finish(bottom + 46, body);
}

Svg draw(const ShareChart& chart) {
  Legend legend;
  for (std::size_t k = 0; k < chart.parts.size(); ++k) {
    legend.add(fmt::format(R"(<rect y="-6" width="{}" height="12" fill="{}" opacity=".65"/>)",
                           Legend::key_width, color(k)),
               chart.parts[k]);
  }
  std::size_t letters = 0;
  for (const ShareBar& bar : chart.bars) letters = std::max(letters, bar.label.size());
  const double left = std::min(14 + letter_width * letters, width / 2);

  std::string body = legend.markup();
  double top = legend.height() + 8;
  for (const ShareBar& bar : chart.bars) {
    body += stack(chart, bar, left, top);
    top += line_height;
  }
  return finish(top + 6, body);
}

}  // namespace meparalel
