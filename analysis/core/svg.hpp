// The parts from which charts are drawn. Lengths are in pixels, and text is escaped here.
#pragma once

#include "analysis/core/axis.hpp"
#include "analysis/core/html.hpp"

namespace meparalel::svg {

/// Two charts of the first width stand side by side, and one of the second fills the page.
inline constexpr double half_width = 550;
inline constexpr double full_width = 1120;
inline constexpr double line_height = 20;

inline constexpr std::string_view axis_ink = "#535d68";
inline constexpr std::string_view grid_ink = "#d5dae0";

/// A place in the palette, which repeats.
std::string_view color(std::size_t place);
inline constexpr std::size_t blue = 0;
inline constexpr std::size_t red = 1;
inline constexpr std::size_t grey = 7;
inline constexpr std::size_t brown = 9;

/// SVG cannot lay text out, so room for it is reckoned from DejaVu Sans, which is a wide font.
double text_width(std::string_view text);
/// Cut at its end, if it is wider than `width`.
std::string fitted(std::string_view text, double width);

std::string text_at(double x, double y, std::string_view anchor, std::string_view text);
std::string segment(double x1, double y1, double x2, double y2, std::string_view stroke);
Svg finish(double width, double height, std::string_view body);

/// Keys and their names, flowing in rows across the top.
class Legend {
 public:
  static constexpr double key_width = 26;

  explicit Legend(double width) : width_(width) {}

  /// `key` is drawn rightwards from the origin.
  void add(std::string_view key, std::string_view name);

  double height() const { return height_; }
  const std::string& markup() const { return markup_; }

 private:
  double width_;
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

  double operator()(double value) const;
};

/// The label of one of `ticks`. If any of them needs a power of ten, all are written with one.
struct TickLabel {
  TickLabel(const Tick& tick, const std::vector<Tick>& ticks);

  double width() const;
  std::string at(double x, double y, std::string_view anchor) const;

  std::string digits;
  std::string exponent;
};

/// The ticks and the label of a horizontal axis at `bottom`, with grid lines up to `top`.
/// A tick goes without its label where that would run into the one before.
std::string bottom_axis(const Ruler& x, std::string_view label, double top, double bottom);

}  // namespace meparalel::svg
