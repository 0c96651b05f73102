#include <png.h>

#include <stdexcept>

#include "dem/view/picture.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

std::string encode_png(const Picture& picture) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(picture.width),
                  .height = static_cast<png_uint_32>(picture.height),
                  .format = PNG_FORMAT_RGB};
  // Noise, which does not compress, stays well within this.
  std::string bytes(2 * picture.pixels.size() + 1024, '\0');
  png_alloc_size_t length = bytes.size();
  if (png_image_write_to_memory(&image, bytes.data(), &length, 0, picture.pixels.data(), 0,
                                nullptr) == 0) {
    throw std::runtime_error(std::string("cannot encode the picture: ") + image.message);
  }
  bytes.resize(length);
  return bytes;
}

void write_png(const std::filesystem::path& path, const PackingReport& report) {
  // Large beds get more pixels, so that single grains still show.
  const int size = report.packing.count() > 50'000 ? 1600 : 1000;
  const std::string bytes = encode_png(draw_picture(report.packing, size, report.threads));
  lm::write_text(path, bytes);
}

}  // namespace grainpack
