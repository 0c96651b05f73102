// The nearest surface at each sample of a picture. A pixel has several samples each way, which
// smooths the edges. Places count samples: x runs to the right, y down and z toward the viewer.
#pragma once

#include <functional>

#include "dem/view/picture/bitmap.hpp"
#include "dem/view/picture/scene.hpp"

namespace grainpack {

enum class SeenPart : std::uint8_t { nothing, grain, obstacle, link };

struct DepthSample {
  /// A link's force is kept in so many steps.
  static constexpr int force_levels = 1023;

  float height = -INFINITY;
  /// A row, an obstacle or a level of force.
  std::uint32_t owner : 29 = 0;
  std::uint32_t part : 2 = 0;
  /// Whether this is the face of a cut.
  std::uint32_t is_cut : 1 = 0;
  std::int16_t normal_x = 0;
  std::int16_t normal_y = 0;

  SeenPart seen() const { return static_cast<SeenPart>(part); }
  Vec3 normal() const {
    const double x = normal_x / double{INT16_MAX};
    const double y = normal_y / double{INT16_MAX};
    return {x, y, std::sqrt(std::max(1 - x * x - y * y, 0.0))};
  }
};

class DepthBuffer {
 public:
  /// For a large picture, which has four samples a pixel. The image, its lines and its file count.
  static constexpr double bytes_per_pixel = 4 * sizeof(DepthSample) + 8;

  /// Draws the scene in the middle of so many pixels, at a scale in pixels per length.
  DepthBuffer(const PictureScene& scene, PixelRect area, double scale, int threads);

  const PictureScene& scene() const { return scene_; }
  /// Where it lies in the picture.
  PixelRect area() const { return area_; }
  /// Samples per pixel each way, and per length.
  int fineness() const { return fineness_; }
  double scale() const { return scale_; }

  bool holds(int x, int y) const { return 0 <= x && x < width_ && 0 <= y && y < height_; }
  const DepthSample& at(int x, int y) const {
    return samples_[static_cast<std::size_t>(y) * width_ + x];
  }
  /// The sample (0, 0) lies at 0.
  Vec3 place(Vec3 point) const { return scale_ * scene_.project(point - origin_); }

 private:
  class Band;

  const PictureScene& scene_;
  PixelRect area_;
  int fineness_;
  double scale_;
  int width_;
  int height_;
  /// The point of the bed whose place is 0.
  Vec3 origin_;
  std::vector<DepthSample> samples_;
};

/// Lights the surfaces, and gives each pixel of the buffer's area the mean of its samples.
void shade(const DepthBuffer& buffer, const std::function<Color(Index)>& grain_color, int threads,
           Bitmap& image);

/// Of the container and the obstacles. What is hidden is dashed.
void draw_outlines(const DepthBuffer& buffer, double line_width, Bitmap& image);

}  // namespace grainpack
