#include "analysis/core/svg.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "analysis/core/labels.hpp"

namespace meparalel::svg {

/// The first seven are Okabe and Ito's, which stay apart in the common colour blindnesses.
std::string_view color(std::size_t place) {
  constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                               "#56b4e9", "#f0e442", "#8c8c8c", "#8e6bbf", "#a9805b"};
  return palette[place % palette.size()];
}

double text_width(std::string_view text) {
  double width = 0;
  for (const char c : text) {
    const auto is_among = [&](std::string_view set) { return set.find(c) != set.npos; };
    if ((c & 0xc0) == 0x80) continue;
    width += (c & 0x80) != 0 || is_among("mMW@%") ? 12
             : is_among("w<>#&=+~^")              ? 10
             : is_among("ijlI.,:; '|/")           ? 4
             : is_among("frt()[]-")               ? 5
             : c >= 'A' && c <= 'Z'               ? 9.3
                                                  : 7.6;
  }
  return width;
}

std::string fitted(std::string_view text, double width) {
  if (text_width(text) <= width) return std::string(text);
  while (!text.empty() && text_width(text) + text_width("..") > width) {
    text = first_bytes(text, text.size() - 1);
  }
  return fmt::format("{}..", text);
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" dy=".35em" text-anchor="{}">{}</text>)", x, y,
                     anchor, escape(text));
}

std::string segment(double x1, double y1, double x2, double y2, std::string_view stroke) {
  return fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="{}"/>)", x1, y1, x2, y2,
                     stroke);
}

Svg finish(double width, double height, std::string_view body) {
  return {fmt::format(R"(<svg width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" )"
                      R"(font-size="12" fill="#1d2329" role="img">{2}</svg>)",
                      width, height, body),
          width > half_width};
}

void Legend::add(std::string_view key, std::string_view name) {
  const std::string shown = fitted(name, width_ - key_width - 26);
  const double length = key_width + 16 + text_width(shown);
  if (markup_.empty() || x_ + length > width_) {
    x_ = 10;
    height_ += line_height;
  }
  markup_ += fmt::format(R"svg(<g transform="translate({:.0f} {:.0f})">{}{}</g>)svg", x_,
                         height_ - line_height / 2, key, text_at(key_width + 5, 0, "start", shown));
  x_ += length;
}

double Ruler::operator()(double value) const {
  const auto along = [&](double v) { return scale == Scale::log ? std::log(v) : v; };
  const double low = along(ticks.front().value);
  return from + (to - from) * (along(value) - low) / (along(ticks.back().value) - low);
}

std::string bottom_axis(const Ruler& x, std::string_view label, double top, double bottom) {
  std::string markup;
  for (const Tick& tick : x.ticks) {
    const double at = x(tick.value);
    markup += segment(at, bottom, at, top, tick.label.empty() ? "#eef0f3" : grid_ink);
    if (!tick.label.empty()) markup += text_at(at, bottom + 14, "middle", tick.label);
  }
  return markup + segment(x.from, bottom, x.to, bottom, axis_ink) +
         text_at((x.from + x.to) / 2, bottom + 34, "middle", label);
}

}  // namespace meparalel::svg
