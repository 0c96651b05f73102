#pragma once

#include "dem/view/picture/bitmap.hpp"

namespace grainpack {

/// The bed has its legend on the right, and the axes and the scale bar below.
struct PictureLayout {
  int width = 0;
  int height = 0;
  /// The size of the font, in pixels.
  double em = 0;
  /// Pixels per length.
  double scale = 0;
  PixelRect bed;
  PixelRect legend;
  PixelRect footer;
};

/// `bed` is a width and a height in the bed's lengths, and `legend` is one in ems.
PictureLayout layout_within(int width, int height, Vec3 bed, Vec3 legend);

/// The bed gets as many pixels as a square of this side, whatever its shape, so that a slender one
/// is not left narrow.
PictureLayout layout_round(double side, Vec3 bed, Vec3 legend);

}  // namespace grainpack
