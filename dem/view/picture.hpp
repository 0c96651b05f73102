// A shaded picture of a packing, drawn without a display or a GPU.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "dem/options/outputs.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

struct Picture {
  int width = 0;
  int height = 0;
  /// Red, green and blue, row by row from the top.
  std::vector<std::uint8_t> pixels;
};

/// The grains at their true size on white, from blue for the smallest to orange for the largest
/// or else by species, with the obstacles and the container's outline. In 3D, the nearest corner of
/// the bed is cut away. `size` is the longer side in pixels.
Picture draw_picture(const Packing& packing, int size, int threads = 0);

/// The contents of a PNG file.
std::string encode_png(const Picture& picture);

/// Reads the options of the group Picture. Throws InputError.
Outputs::Write png_writer(const Settings& settings, const PackingReport& report);

/// The picture of a report page.
struct CaptionedPicture {
  std::string png;
  std::string caption;
};

/// Reads the options at once, as `png_writer` does, and gives what draws the picture later.
std::function<CaptionedPicture()> page_picture(const Settings& settings,
                                               const PackingReport& report);

}  // namespace grainpack
