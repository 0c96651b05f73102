#include "dem/view/picture/coloring.hpp"
#include "dem/view/picture/depth_buffer.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

class SurfaceShader {
 public:
  SurfaceShader(const DepthBuffer& buffer, const std::function<Color(Index)>& grain_color)
      : buffer_(buffer), scene_(buffer.scene()), grain_color_(grain_color) {
    // Few looks leave blotches on a grain that has many pixels, and many take long.
    const int looks = static_cast<int>(
        std::clamp(2 * scene_.typical_radius * buffer.scale() / buffer.fineness(), 12.0, 48.0));
    spiral_.resize(looks);
    // A spiral that covers a disc evenly.
    constexpr double golden_angle = 2.399963;
    for (int k = 0; k < looks; ++k) {
      spiral_[k] = std::sqrt((k + 0.5) / looks) *
                   Vec3{std::cos(k * golden_angle), std::sin(k * golden_angle), 0};
    }
  }

  /// The samples on one surface share their light, which is the slow part.
  Color pixel(int column, int row) const {
    const int fineness = buffer_.fineness();
    Color sum;
    std::array<std::pair<const DepthSample*, Color>, 9> lit;
    int surfaces = 0;
    for (int y = fineness * row; y < fineness * (row + 1); ++y) {
      for (int x = fineness * column; x < fineness * (column + 1); ++x) {
        const DepthSample& sample = buffer_.at(x, y);
        int k = 0;
        while (k < surfaces && !is_same_surface(sample, *lit[k].first)) ++k;
        if (k == surfaces) lit[surfaces++] = {&sample, lit_color(x, y)};
        sum = sum + rim_factor(x, y) * lit[k].second;
      }
    }
    return (1.0 / (fineness * fineness)) * sum;
  }

 private:
  /// About 7 and 30 degrees. The first lets the edge of a facet be smoothed too.
  static constexpr int smooth_bend = INT16_MAX / 8;
  static constexpr int crease_bend = INT16_MAX / 2;

  static int bend_between(const DepthSample& a, const DepthSample& b) {
    return std::abs(a.normal_x - b.normal_x) + std::abs(a.normal_y - b.normal_y);
  }

  static bool is_same_surface(const DepthSample& a, const DepthSample& b) {
    return a.owner == b.owner && a.part == b.part && a.is_cut == b.is_cut &&
           bend_between(a, b) < smooth_bend;
  }

  /// In samples.
  double radius_at(const DepthSample& sample) const {
    return buffer_.scale() * (sample.seen() == SeenPart::grain
                                  ? scene_.packing.grains[sample.owner].radius
                                  : scene_.typical_radius);
  }

  /// Flat faces have no shading of their own, so a darker rim sets each off from the next.
  double rim_factor(int x, int y) const {
    const DepthSample& sample = buffer_.at(x, y);
    const Packing& packing = scene_.packing;
    const bool is_body =
        sample.seen() == SeenPart::grain && !packing.bodies.empty() && !scene_.faces_section();
    if ((sample.is_cut == 0 && !is_body) || sample.seen() == SeenPart::link) return 1;
    const double wanted =
        std::min(radius_at(sample) / (sample.is_cut != 0 ? 14 : 30), 1.5 * buffer_.fineness());
    const int reach = std::max(1, static_cast<int>(wanted));
    for (const auto& [dx, dy] : {std::pair(reach, 0), {-reach, 0}, {0, reach}, {0, -reach}}) {
      if (!buffer_.holds(x + dx, y + dy)) continue;
      const DepthSample& other = buffer_.at(x + dx, y + dy);
      if (other.seen() == SeenPart::link) continue;
      const bool is_one = other.part == sample.part && other.is_cut == sample.is_cut &&
                          (other.owner == sample.owner || sample.seen() == SeenPart::obstacle ||
                           packing.body_place(other.owner) == packing.body_place(sample.owner));
      const bool is_crease = packing.is_convex() && bend_between(sample, other) > crease_bend;
      if (!is_one || is_crease) return 1 - (scene_.has_chains ? 0.2 : 0.45) * std::min(wanted, 1.0);
    }
    return 1;
  }

  /// The share of the light that gets past what stands around a sample. Pores come out dark.
  double openness(int x, int y, Vec3 normal) const {
    const DepthSample& sample = buffer_.at(x, y);
    const double reach = 3 + 1.5 * radius_at(sample);
    double blocked = 0;
    for (const Vec3 look : spiral_) {
      const auto dx = static_cast<int>(reach * look.x);
      const auto dy = static_cast<int>(reach * look.y);
      if (!buffer_.holds(x + dx, y + dy)) continue;
      const Vec3 to_other{1.0 * dx, 1.0 * dy, buffer_.at(x + dx, y + dy).height - sample.height};
      // What stands far in front, as an obstacle in a cut does, throws no shadow here.
      const double rise =
          to_other.z == -infinity || to_other.z > 6 * reach ? 0 : dot(normal, to_other);
      if (rise > 0) blocked += rise / norm(to_other);
    }
    return std::max(1 - blocked / spiral_.size(), 0.2);
  }

  Color own_color(const DepthSample& sample) const {
    if (sample.seen() == SeenPart::grain) return grain_color_(sample.owner);
    if (sample.seen() == SeenPart::obstacle) return obstacle_color;
    return color_at(ColorMap::reversed_inferno, 1.0 * sample.owner / DepthSample::force_levels);
  }

  Color lit_color(int x, int y) const {
    const DepthSample& sample = buffer_.at(x, y);
    if (sample.seen() == SeenPart::nothing || (sample.is_cut == 0 && scene_.faces_section()))
      return paper_color;
    const Color own = own_color(sample);
    // A cut that faces the viewer has the very colours of the legend.
    if (sample.is_cut != 0 && sample.normal_x == 0 && sample.normal_y == 0) return own;
    const Vec3 normal = sample.normal();
    const double facing = std::max(dot(normal, light_), 0.0);
    // Other cuts are a little paler than the grains round them, so that their planes show.
    if (sample.is_cut != 0) return mixed((0.7 + 0.42 * facing) * own, paper_color, 0.14);
    double gloss = std::max(dot(normal, halfway_), 0.0);
    for (int squaring = 0; squaring < 5; ++squaring) gloss *= gloss;
    // Even the most looks would leave blotches on a large, smooth surface.
    const double open = sample.seen() == SeenPart::obstacle ? 1 : openness(x, y, normal);
    return open * ((0.58 + 0.56 * facing) * own +
                   (scene_.packing.is_convex() ? 0.08 : 0.18) * gloss * paper_color);
  }

  const DepthBuffer& buffer_;
  const PictureScene& scene_;
  const std::function<Color(Index)>& grain_color_;

  /// From above the viewer's left shoulder.
  Vec3 light_ = normalized({-0.3, -0.55, 0.78});
  Vec3 halfway_ = normalized(light_ + unit_vector(2));
  std::vector<Vec3> spiral_;
};

}  // namespace

void shade(const DepthBuffer& buffer, const std::function<Color(Index)>& grain_color, int threads,
           Bitmap& image) {
  const SurfaceShader shader(buffer, grain_color);
  const PixelRect area = buffer.area();
  const auto shade_rows = [&](Index, Index first, Index last) {
    for (auto row = static_cast<int>(first); row < last; ++row) {
      for (int column = 0; column < area.width; ++column)
        image.blend(area.left + column, area.top + row, shader.pixel(column, row));
    }
  };
  lm::for_each_chunk(threads, area.height, shade_rows, 16);
}

}  // namespace grainpack
