// Pixels, and the flat marks that are drawn on them. x runs to the right and y down, and the
// pixel (0, 0) reaches from 0 to 1 in both.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dem/mesh/triangle.hpp"

namespace grainpack {

/// Red, green and blue, from 0 to 1.
using Color = Vec3;

inline constexpr Color paper_color{1, 1, 1};
inline constexpr Color ink_color{0.1, 0.11, 0.13};

constexpr Color mixed(Color from, Color to, double share) { return from + share * (to - from); }

struct PixelRect {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
};

class Bitmap {
 public:
  /// White.
  Bitmap(int width, int height)
      : width_(width), height_(height), bytes_(std::size_t{3} * width * height, 255) {}

  int width() const { return width_; }
  int height() const { return height_; }

  /// What falls outside is left out.
  void blend(int x, int y, Color color, double opacity = 1) {
    if (x < 0 || x >= width_ || y < 0 || y >= height_) return;
    std::uint8_t* pixel = &bytes_[3 * (static_cast<std::size_t>(y) * width_ + x)];
    for (int channel = 0; channel < 3; ++channel) {
      const double wanted = 255 * std::clamp(color[channel], 0.0, 1.0);
      pixel[channel] = static_cast<std::uint8_t>(
          std::lrint(pixel[channel] + opacity * (wanted - pixel[channel])));
    }
  }
  void fill(PixelRect rect, Color color);
  void stroke(Vec3 from, Vec3 to, double line_width, Color color);

  /// The contents of a PNG file.
  std::string png() const;

 private:
  int width_;
  int height_;
  std::vector<std::uint8_t> bytes_;
};

/// Calls `visit(x, y, distance, share)` for each pixel whose centre is within `reach` of a line in
/// the plane. Its nearest point lies that share of the way along.
template <class Visit>
void for_pixels_near(Vec3 from, Vec3 to, double reach, const Visit& visit) {
  from.z = to.z = 0;
  const Vec3 run = to - from;
  const int major = std::abs(run.x) >= std::abs(run.y) ? 0 : 1;
  const int minor = 1 - major;
  const auto whole = [](double value) { return static_cast<int>(std::floor(value)); };
  const double per_squared = run[major] == 0 ? 0 : 1 / dot(run, run);
  const int last = whole(std::max(from[major], to[major]) + reach);
  for (int step = whole(std::min(from[major], to[major]) - reach); step <= last; ++step) {
    Vec3 centre;
    centre[major] = step + 0.5;
    const double passed = run[major] == 0 ? 0 : (centre[major] - from[major]) / run[major];
    const double middle = from[minor] + std::clamp(passed, 0.0, 1.0) * run[minor];
    // A diagonal line is wider by the root of 2 across an axis.
    for (int side = whole(middle - 1.5 * reach); side <= middle + 1.5 * reach; ++side) {
      centre[minor] = side + 0.5;
      const double share = std::clamp(dot(centre - from, run) * per_squared, 0.0, 1.0);
      const double distance = norm(centre - from - share * run);
      if (distance < reach) visit(whole(centre.x), whole(centre.y), distance, share);
    }
  }
}

/// The share of a pixel that a line covers, at a distance from its centre.
constexpr double line_cover(double line_width, double distance) {
  return std::clamp(line_width / 2 + 0.5 - distance, 0.0, 1.0);
}

}  // namespace grainpack
