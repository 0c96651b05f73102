// What is drawn round the bed. Sizes are in ems, which are multiples of the font's size.
#pragma once

#include "dem/view/camera.hpp"
#include "dem/view/picture/coloring.hpp"
#include "dem/view/picture/font.hpp"

namespace grainpack {

/// Shortens the labels that are too long, and replaces those that the font cannot set.
Legend lettered(Legend legend, const Font& font);

/// The width, and the least height. Both are 0 for an empty legend.
Vec3 legend_ems(const Legend& legend, const Font& font);
/// Halfway up its room.
void draw_legend(Bitmap& image, Font& font, const Legend& legend, PixelRect room, double em);

/// The least width and the height of the strip that holds the axes and the scale bar.
inline constexpr Vec3 footer_ems{11, 4.4, 0};
void draw_axes(Bitmap& image, Font& font, const Camera& camera, PixelRect footer, double em);
/// `scale` is in pixels per length.
void draw_scale_bar(Bitmap& image, Font& font, double scale, Unit unit, PixelRect footer,
                    double em);

}  // namespace grainpack
