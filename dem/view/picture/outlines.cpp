#include "dem/shape/convex_sight.hpp"
#include "dem/view/picture/depth_buffer.hpp"

namespace grainpack {
namespace {

/// The dashed lines of more obstacles than this would hide the bed.
constexpr std::size_t most_outlined_obstacles = 30;

/// Lines meet and overlap, so each pixel keeps its greatest cover, and is inked once.
class OutlineInk {
 public:
  OutlineInk(const DepthBuffer& buffer, double line_width)
      : buffer_(buffer),
        area_(buffer.area()),
        line_width_(line_width),
        covers_(static_cast<std::size_t>(area_.width) * area_.height) {}

  /// Only the points for which `is_kept` holds.
  template <class IsKept>
  void add(const Segment& line, bool is_never_hidden, const IsKept& is_kept) {
    const int fineness = buffer_.fineness();
    const auto in_pixels = [&](Vec3 point) {
      return (1.0 / fineness) * (buffer_.place(point) + Vec3{0.5, 0.5, 0});
    };
    const Vec3 from = in_pixels(line.from);
    const Vec3 to = in_pixels(line.to);
    const bool is_level = std::abs(to.x - from.x) >= std::abs(to.y - from.y);
    for_pixels_near(
        from, to, line_width_ / 2 + 0.5, [&](int x, int y, double distance, double share) {
          if (x < 0 || x >= area_.width || y < 0 || y >= area_.height) return;
          const Vec3 point = line.from + share * (line.to - line.from);
          if (!is_kept(point)) return;
          const bool is_dashed = !is_never_hidden && is_hidden(buffer_.place(point));
          // Dashes go by the pixel, so that they run on from one short line of a curve to the next.
          if (is_dashed && std::fmod((is_level ? x : y) / line_width_, 9) >= 5) return;
          const double width = is_dashed ? 0.8 * line_width_ : line_width_;
          std::uint8_t& cover = covers_[static_cast<std::size_t>(y) * area_.width + x];
          cover = std::max(cover, static_cast<std::uint8_t>(255 * line_cover(width, distance)));
        });
  }

  void print(Bitmap& image) const {
    for (int y = 0; y < area_.height; ++y) {
      for (int x = 0; x < area_.width; ++x) {
        const std::uint8_t cover = covers_[static_cast<std::size_t>(y) * area_.width + x];
        if (cover > 0) image.blend(area_.left + x, area_.top + y, ink_color, cover / 255.0);
      }
    }
  }

 private:
  /// A line on the edge of a solid has that solid on one side, so it is hidden only if all sides
  /// are.
  bool is_hidden(Vec3 place) const {
    const int step = buffer_.fineness();
    const auto x = static_cast<int>(std::lround(place.x));
    const auto y = static_cast<int>(std::lround(place.y));
    for (const auto& [dx, dy] : {std::pair(step, 0), {-step, 0}, {0, step}, {0, -step}}) {
      if (!buffer_.holds(x + dx, y + dy) || buffer_.at(x + dx, y + dy).height < place.z + 2 * step)
        return false;
    }
    return true;
  }

  const DepthBuffer& buffer_;
  PixelRect area_;
  double line_width_;
  std::vector<std::uint8_t> covers_;
};

/// Whether a point of an obstacle lies in the container, and is not cut away.
bool is_shown_of_obstacle(const PictureScene& scene, Vec3 point, double slack) {
  const Container& container = scene.packing.container;
  const Box cell{container.bounds.low, container.bounds.high};
  Vec3 radial = point - cell.centre();
  for (int axis = container.round_axes(); axis < 3; ++axis) radial[axis] = 0;
  return squared_gap(cell, {point, point}) <= slack * slack &&
         norm(radial) <= cell.extent().x / 2 + slack &&
         (!scene.is_section() || dot(scene.cut_side, point - scene.cut_point) <= slack);
}

/// The part of a line that lies in a box. That of a huge obstacle would take long to walk along.
std::optional<Segment> segment_within(const Segment& line, const Box& box) {
  Chord part{0, 1};
  const Vec3 run = line.to - line.from;
  for (int axis = 0; axis < 3; ++axis) {
    clip_chord(part, unit_vector(axis), box.high[axis], line.from, run);
    clip_chord(part, -1 * unit_vector(axis), -box.low[axis], line.from, run);
  }
  if (part.enter >= part.leave) return std::nullopt;
  return Segment{line.from + part.enter * run, line.from + part.leave * run};
}

}  // namespace

void draw_outlines(const DepthBuffer& buffer, double line_width, Bitmap& image) {
  const PictureScene& scene = buffer.scene();
  const Container& container = scene.packing.container;
  OutlineInk ink(buffer, line_width);
  // Grains that reach through a periodic face would break up the near edges.
  const bool is_convex = !container.cavity && container.core_diameter == 0;
  for (const Segment& line : scene.container_lines)
    ink.add(line, scene.is_flat() || (is_convex && line.in_front), [](Vec3) { return true; });

  const double slack = 1 / buffer.scale();
  const Vec3 margin{slack, slack, slack};
  const Box cell{container.bounds.low - margin, container.bounds.high + margin};
  // The core of an annulus comes first, and is a part of the container's outline.
  const auto listed = std::span(scene.obstacles).subspan(container.core_diameter > 0 ? 1 : 0);
  for (const Obstacle& obstacle : listed.first(
           listed.size() > most_outlined_obstacles || scene.is_flat() ? 0 : listed.size())) {
    for (const Segment& line :
         outline(surface_of(obstacle, container.bounds, 128), 3, scene.camera.toward)) {
      const std::optional<Segment> part = segment_within(line, cell);
      if (part)
        ink.add(*part, false,
                [&](Vec3 point) { return is_shown_of_obstacle(scene, point, slack); });
    }
  }
  ink.print(image);
}

}  // namespace grainpack
