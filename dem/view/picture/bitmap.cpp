#include "dem/view/picture/bitmap.hpp"

#include <png.h>

#include <stdexcept>

namespace grainpack {

void Bitmap::fill(PixelRect rect, Color color) {
  for (int y = rect.top; y < rect.top + rect.height; ++y) {
    for (int x = rect.left; x < rect.left + rect.width; ++x) blend(x, y, color);
  }
}

void Bitmap::stroke(Vec3 from, Vec3 to, double line_width, Color color) {
  for_pixels_near(from, to, line_width / 2 + 0.5, [&](int x, int y, double distance, double) {
    blend(x, y, color, line_cover(line_width, distance));
  });
}

std::string Bitmap::png() const {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width_),
                  .height = static_cast<png_uint_32>(height_),
                  .format = PNG_FORMAT_RGB};
  std::string file(PNG_IMAGE_PNG_SIZE_MAX(image), '\0');
  png_alloc_size_t length = file.size();
  if (png_image_write_to_memory(&image, file.data(), &length, 0, bytes_.data(), 0, nullptr) == 0)
    throw std::runtime_error(std::string("cannot encode the picture: ") + image.message);
  file.resize(length);
  return file;
}

}  // namespace grainpack
