// The colours of grains and of forces, and the legend that explains them.
#pragma once

#include <functional>

#include "dem/view/picture/bitmap.hpp"
#include "dem/view/picture/grain_arrays.hpp"

namespace grainpack {

inline constexpr Color plain_grain_color{0.93, 0.74, 0.38};
inline constexpr Color obstacle_color{0.6, 0.62, 0.66};

/// Both rise or fall evenly in lightness, so they also read in grey.
enum class ColorMap { viridis, reversed_inferno };
/// The share runs from 0 to 1.
Color color_at(ColorMap map, double share);

struct ColorBar {
  struct Tick {
    double share;
    std::string label;
  };

  std::string title;
  ColorMap map = ColorMap::viridis;
  /// If above 0, it has so many blocks of one colour each.
  int steps = 0;
  std::vector<Tick> ticks;
};

struct Swatch {
  Color color;
  std::string label;
  /// For a label that the font cannot set.
  std::string other_label;
};

struct Legend {
  std::optional<ColorBar> bar;
  std::vector<Swatch> key;
};

struct Coloring {
  /// Of a row.
  std::function<Color(Index)> color;
  Legend legend;
  /// A sentence for a caption.
  std::string caption;
};

/// With no array, a mixture goes by its species, and any other bed by its sizes.
Coloring color_grains(const PackingReport& report, const GrainArray* array);

/// From 0 to the largest force, in N.
ColorBar force_color_bar(double largest, std::string_view title);

}  // namespace grainpack
