// The volume that obstacles take: of each, the part that lies in the container and in no earlier
// one. A level section's area is exact, and Simpson's rule adds those up to about ten digits.
#include <fmt/format.h>

#include "dem/geometry/container.hpp"
#include "dem/geometry/section.hpp"
#include "dem/mesh/cavity_view.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"

namespace grainpack {
namespace {

struct VolumeTuning {
  /// Of the mean section, over the section of the obstacle's bounds, and the most halvings for it.
  static constexpr double tolerance = 1e-11;
  static constexpr int most_halvings = 22;
  /// Each corner of a mesh is a kink, so chasing them all would take minutes.
  static constexpr double faceted_tolerance = 1e-8;
  static constexpr int most_faceted_halvings = 9;
  /// The area jumps where a box ends, so it is taken this share of the way inside.
  static constexpr double inset = 1e-12;
};

/// The walls of a cavity that cross a level, and can lie between the x of `span`.
void add_cavity_section(const Cavity& cavity, Vec3 shift, double z, const Box& span,
                        Section& section) {
  z -= shift.z;
  const Box level{{span.low.x - shift.x, -infinity, z}, {span.high.x - shift.x, infinity, z}};
  walk_near(view_of(cavity.nodes), level, 0, [&](int place) {
    const Triangle& wall = cavity.walls[place];
    std::array<Vec3, 2> ends;
    int found = 0;
    for (int corner = 0; corner < 3; ++corner) {
      Vec3 below = wall[corner];
      Vec3 above = wall[(corner + 1) % 3];
      if (below.z > above.z) std::swap(below, above);
      if (below.z <= z && z < above.z)
        ends.at(found++) = below + (z - below.z) / (above.z - below.z) * (above - below) + shift;
    }
    if (found == 2 && cavity.two_sided[place] == 0) section.add_line(ends[0], ends[1]);
  });
}

/// One obstacle among those that bound its share, all moved so that it lies about the origin.
class ObstacleShare {
 public:
  ObstacleShare(const Container& container, std::span<const Obstacle> up_to_own, const Box& span)
      : dim_(container.dim()), span_{span.low - span.centre(), span.high - span.centre()} {
    const Vec3 shift = Vec3{} - span.centre();
    const Obstacle& own = up_to_own.back();
    add(own, shift, true);
    add({.kind = ObstacleKind::box, .core = span}, shift, true);
    if (container.cavity) add(make_obstacle(container.cavity), shift, true);
    if (const int axes = container.round_axes(); axes > 0) {
      const auto [x, y, z] = 0.5 * (container.bounds.low + container.bounds.high);
      const std::array numbers{container.bounds.extent().x, x, y, z};
      add(make_obstacle(axes == 3 ? ObstacleKind::sphere : ObstacleKind::cylinder,
                        std::span(numbers).first(axes + 1), 3),
          shift, true);
    }
    int crossed = 0;
    for (const Obstacle& other : up_to_own.first(up_to_own.size() - 1)) {
      const double reach = own.radius + other.radius;
      if (squared_gap(own.core, other.core) > reach * reach) continue;
      if (++crossed > limits::crossed_obstacles) {
        throw InputError(fmt::format("a {} obstacle crosses over {} others, which is the limit",
                                     own.name(), limits::crossed_obstacles));
      }
      add(other, shift, false);
    }
  }

  double volume() const {
    if (dim_ == 2) return area_at(0);
    const std::vector<double> levels = notable_levels();
    double sum = 0;
    for (std::size_t k = 1; k < levels.size(); ++k) {
      const double inset = VolumeTuning::inset * span_.extent().z;
      const double low = levels[k - 1];
      const double high = levels[k];
      if (high - low < 2 * inset) continue;
      sum += integral(
          low, high, {area_at(low + inset), area_at((low + high) / 2), area_at(high - inset)},
          is_faceted_ ? VolumeTuning::most_faceted_halvings : VolumeTuning::most_halvings);
    }
    return sum;
  }

 private:
  struct Bound {
    Obstacle solid;
    bool is_kept;
  };

  void add(const Obstacle& solid, Vec3 shift, bool is_kept) {
    bounds_.push_back({moved(solid, shift), is_kept});
    is_faceted_ = is_faceted_ || solid.solid;
  }

  /// Where something begins, ends or is widest, and where two spheres reach deepest into each
  /// other. No small overlap can then hide between the rule's points.
  std::vector<double> notable_levels() const {
    std::vector<double> levels;
    const Obstacle& own = bounds_.front().solid;
    for (const auto& [solid, is_kept] : bounds_) {
      levels.insert(levels.end(), {solid.bounds().low.z, solid.bounds().high.z});
      if (solid.kind != ObstacleKind::sphere) continue;
      levels.push_back(solid.core.low.z);
      if (own.kind != ObstacleKind::sphere || solid.core.low == own.core.low) continue;
      const double rise = own.radius * normalized(solid.core.low - own.core.low).z;
      levels.insert(levels.end(), {own.core.low.z - rise, own.core.low.z + rise});
    }
    for (double& level : levels) level = std::clamp(level, span_.low.z, span_.high.z);
    std::ranges::sort(levels);
    return levels;
  }

  double area_at(double z) const {
    Section section(span_.low.x, span_.high.x);
    for (const auto& [solid, is_kept] : bounds_) {
      section.begin_region(is_kept);
      const double off = std::max({solid.core.low.z - z, z - solid.core.high.z, 0.0});
      if (off > solid.radius) continue;
      if (solid.solid) {
        add_cavity_section(*solid.solid, solid.shift, z, span_, section);
      } else if (solid.kind != ObstacleKind::box) {
        section.add_circle(solid.core.low, std::sqrt((solid.radius - off) * (solid.radius + off)));
      } else if (const auto [low, high] = common(solid.core, span_);
                 low.x < high.x && low.y < high.y) {
        section.add_line(low, {high.x, low.y, 0});
        section.add_line({low.x, high.y, 0}, high);
      }
    }
    return section.area();
  }

  /// `areas` are those at the ends and in the middle.
  double integral(double low, double high, std::array<double, 3> areas, int halvings) const {
    const double middle = (low + high) / 2;
    const double lower = area_at((low + middle) / 2);
    const double upper = area_at((middle + high) / 2);
    const double coarse = (high - low) * (areas[0] + 4 * areas[1] + areas[2]) / 6;
    const double fine =
        (high - low) * (areas[0] + 4 * (lower + upper) + 2 * areas[1] + areas[2]) / 12;
    const Vec3 extent = span_.extent();
    const double tolerance =
        is_faceted_ ? VolumeTuning::faceted_tolerance : VolumeTuning::tolerance;
    if (halvings == 0 || std::abs(fine - coarse) <= tolerance * extent.x * extent.y * extent.z)
      return fine + (fine - coarse) / 15;
    return integral(low, middle, {areas[0], lower, areas[1]}, halvings - 1) +
           integral(middle, high, {areas[1], upper, areas[2]}, halvings - 1);
  }

  int dim_;
  Box span_;
  std::vector<Bound> bounds_;
  bool is_faceted_ = false;
};

/// Whether a mesh lies wholly in a box of a container, and crosses nothing.
bool stands_free(const Container& container, std::span<const Obstacle> up_to_own, const Box& span) {
  const Obstacle& own = up_to_own.back();
  const auto is_apart = [&](const Obstacle& other) {
    return squared_gap(span, other.bounds()) > 0;
  };
  return own.solid && !container.cavity && container.round_axes() == 0 &&
         span.low == own.core.low && span.high == own.core.high &&
         std::all_of(up_to_own.begin(), up_to_own.end() - 1, is_apart);
}

}  // namespace

double obstacle_volume(const Container& container) {
  const Obstacles none;
  const Obstacles& memory = container.obstacles ? *container.obstacles : none;
  const std::lock_guard lock(memory.guard);
  const std::vector<Obstacle> placed = placed_obstacles(container);
  const Domain box = container.filled_bounds();
  double sum = 0;
  for (std::size_t k = 0; k < placed.size(); ++k) {
    const Box span = common(placed[k].bounds(), {box.low, box.high});
    if (squared_gap(span, span) > 0) continue;
    const auto [low, high] = span;
    const std::array key{static_cast<double>(k), low.x, low.y, low.z, high.x, high.y, high.z};
    if (!memory.volumes.contains(key)) {
      // A lid that moves at every step would fill the memory.
      if (memory.volumes.size() > 100 * placed.size()) memory.volumes.clear();
      const std::span up_to_own = std::span(placed).first(k + 1);
      const double volume = stands_free(container, up_to_own, span)
                                ? placed[k].solid->volume
                                : ObstacleShare(container, up_to_own, span).volume();
      memory.volumes[key] = volume;
    }
    sum += memory.volumes[key];
  }
  if (!container.fixed) return sum;
  const int up = container.up;
  const bool has_level = box.high[up] < container.bounds.high[up];
  for (const auto& [centre, radius] : container.fixed->bodies) {
    const double depth = (box.high[up] - centre[up] + radius) / (2 * radius);
    sum += grain_volume(2 * radius, box.dim) *
           (!has_level || depth >= 1 ? 1 : round_share_below(std::max(depth, 0.0), box.dim));
  }
  return sum;
}

}  // namespace grainpack
