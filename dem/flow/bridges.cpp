#include "dem/flow/bridges.hpp"

#include <functional>
#include <numbers>

#include "dem/contact/convex_walls.hpp"
#include "dem/measure/body_contacts.hpp"
#include "dem/measure/interior.hpp"
#include "dem/shape/convex_sight.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

/// Its polygon is then within 2% of the circle.
constexpr int bridge_sides = 16;

/// One of the two solids at a contact.
struct Abutment {
  /// How far the solid's surface lies from a point, along the contact's normal. Empty where that
  /// line misses it.
  std::function<std::optional<double>(Vec3)> level;
  /// How deep a bridge must reach to be inside the solid's facets.
  double depth;
};

/// The normal leads from `below` to `above`.
struct Junction {
  Vec3 point;
  Vec3 normal;
  double gap;
  /// Of the smaller grain.
  double radius;
  Abutment below;
  Abutment above;

  double gap_at(Vec3 place) const {
    const std::optional<double> low = below.level(place);
    const std::optional<double> high = above.level(place);
    return low && high ? *high - *low : infinity;
  }
  /// In the plane of the contact, and anticlockwise about the normal.
  Vec3 direction(double turns) const {
    const double angle = 2 * std::numbers::pi * turns;
    return rotate(rotation_between({0, 0, 1}, normal), {std::cos(angle), std::sin(angle), 0});
  }
};

class BridgeBuilder {
 public:
  BridgeBuilder(const Packing& packing, double share, Faceting faceting)
      : packing_(packing), share_(share), faceting_(faceting), interior_(packing.vessel()) {}

  void add_between(const TouchingPair& pair, std::vector<Shell>& bridges) const {
    const Grain& first = packing_.grains[pair.first];
    const double radius = std::min(first.radius, packing_.grains[pair.second].radius);
    if (pair.gap > widest_gap(radius) || pair.branch == Vec3{}) return;
    Vec3 normal = pair.normal();
    Vec3 arm = first.radius * normal;
    if (packing_.is_convex()) {
      const ConvexBody body = convex_body(packing_, pair.first);
      const Approach found = approach_closely(body, convex_body(packing_, pair.second),
                                              -1 * pair.branch, -1 * normal, infinity);
      normal = -1 * found.normal;
      arm = found.on_first + body.margin * normal;
    }
    add({first.position + arm, normal, pair.gap, radius,
         grain_side(pair.first, first.position, normal, 1),
         grain_side(pair.second, first.position + pair.branch, normal, -1)},
        bridges);
  }

  void add_at_walls(Index row, std::vector<Shell>& bridges) const {
    const Grain& grain = packing_.grains[row];
    const double far = widest_gap(grain.radius);
    const auto meet = [&](Vec3 arm, Vec3 normal, double gap) {
      const Vec3 foot = grain.position + arm - gap * normal;
      add({foot, normal, gap, grain.radius, wall_side(foot, normal, grain.radius),
           grain_side(row, grain.position, normal, -1)},
          bridges);
    };
    if (!packing_.is_convex()) {
      interior_.walls().for_each_near(
          grain.position, grain.radius + far, [&](const WallContact& wall) {
            if (wall.distance > 0)
              meet(-grain.radius * wall.normal, wall.normal, wall.distance - grain.radius);
          });
      return;
    }
    const ConvexBody body = convex_body(packing_, row);
    const WallTouches touches(interior_.walls(), grain.position, body, reach_of(grain.radius),
                              {far, 0, 0});
    for (int k = 0; k < touches.count(); ++k) {
      // The points of a face or a line on one wall share the bridge of the nearest.
      bool is_nearest = true;
      for (int j = 0; j < touches.count(); ++j) {
        is_nearest = is_nearest && (dot(touches[j].normal, touches[k].normal) < 0.999 ||
                                    std::pair(touches[k].gap, k) <= std::pair(touches[j].gap, j));
      }
      if (is_nearest)
        meet(touches[k].arm - body.margin * touches[k].normal, touches[k].normal, touches[k].gap);
    }
  }

 private:
  double widest_gap(double radius) const { return 2 * radius * bridged_gap(share_); }
  double reach_of(double radius) const { return radius * packing_.shapes.front()->bounding_radius; }

  /// The normal leaves the grain if `sense` is 1, and enters it if that is -1.
  Abutment grain_side(Index row, Vec3 centre, Vec3 normal, double sense) const {
    const double radius = packing_.grains[row].radius;
    const double depth = faceting_.sag() * radius;
    if (!packing_.is_convex()) {
      return {[=](Vec3 point) -> std::optional<double> {
                const double along = dot(centre - point, normal);
                const double squared =
                    radius * radius - squared_distance(point + along * normal, centre);
                if (squared < 0) return std::nullopt;
                return along + sense * std::sqrt(squared);
              },
              depth};
    }
    const GrainShape* shape = &packing_.shape_of(packing_.bodies[row]);
    const Quaternion to_own = inverse(packing_.bodies[row].orientation);
    return {[=, direction = rotate(to_own, normal)](Vec3 point) -> std::optional<double> {
              const auto chord =
                  chord_through(*shape, rotate(to_own, (1 / radius) * (point - centre)), direction);
              if (!chord) return std::nullopt;
              return radius * (sense > 0 ? chord->leave : chord->enter);
            },
            depth * std::min(shape->thin_radius, 1.0)};
  }

  /// The wall's tangent plane, or behind it where the wall falls away, as an obstacle's does.
  Abutment wall_side(Vec3 foot, Vec3 normal, double radius) const {
    return {[=, this](Vec3 point) -> std::optional<double> {
              const double along = dot(foot - point, normal);
              const double room = interior_.depth(point + along * normal, share_ * radius);
              // The way along the normal is a little longer than the shortest.
              return along - 1.2 * std::max(room, 0.0);
            },
            faceting_.sag() * radius};
  }

  /// The gap between convex solids is a convex function, so each ray leaves the narrow place once.
  Vec3 end_of_narrows(const Junction& junction, double turns) const {
    const double widest = std::max(junction.gap, 0.0) + widest_gap(junction.radius);
    Vec3 narrow = junction.point;
    Vec3 wide = narrow + 2 * reach_of(junction.radius) * junction.direction(turns);
    for (int halvings = 0; halvings < 13; ++halvings) {
      const Vec3 middle = 0.5 * (narrow + wide);
      (junction.gap_at(middle) <= widest ? narrow : wide) = middle;
    }
    return narrow;
  }

  /// Adds the points between two rays, where the rim is so long that it may hide a corner.
  void refine_rim(const Junction& junction, double turns, double step, Vec3 end,
                  std::vector<Vec3>& rim) const {
    constexpr double least_step = 1.0 / (16 * bridge_sides);
    if (step <= least_step || norm(end - rim.back()) < share_ * junction.radius) return;
    const Vec3 middle = end_of_narrows(junction, turns + step / 2);
    refine_rim(junction, turns, step / 2, middle, rim);
    rim.push_back(middle);
    refine_rim(junction, turns + step / 2, step / 2, end, rim);
  }

  /// Also moves the junction's point, which may lie on the rim, to the middle.
  std::vector<Vec3> rim_of(Junction& junction) const {
    constexpr double step = 1.0 / bridge_sides;
    std::vector<Vec3> rim;
    if (!packing_.is_convex()) {
      for (int k = 0; k < bridge_sides; ++k)
        rim.push_back(junction.point + share_ * junction.radius * junction.direction(k * step));
      return rim;
    }
    for (int pass = 0; pass < 3; ++pass) {
      Vec3 shift;
      for (int k = 0; k < bridge_sides; ++k)
        shift = shift + step * (end_of_narrows(junction, k * step) - junction.point);
      junction.point = junction.point + shift;
    }
    rim.push_back(end_of_narrows(junction, 0));
    for (int k = 1; k <= bridge_sides; ++k) {
      const Vec3 end = end_of_narrows(junction, k * step);
      refine_rim(junction, (k - 1) * step, step, end, rim);
      if (k < bridge_sides) rim.push_back(end);
    }
    return rim;
  }

  void add(Junction junction, std::vector<Shell>& bridges) const {
    const std::vector<Vec3> rim = rim_of(junction);
    // Nothing is left of a cusp that lies within an overlap, or at the very tip of a needle.
    const auto is_open = [&](Vec3 point) { return junction.gap_at(point) > 0; };
    const auto is_flawed = [&](Vec3 point) {
      return point == junction.point || std::isinf(junction.gap_at(point));
    };
    if (std::ranges::none_of(rim, is_open) || std::ranges::any_of(rim, is_flawed) ||
        std::isinf(junction.gap_at(junction.point)))
      return;
    const auto ends = [&](Vec3 point) {
      const double low = *junction.below.level(point);
      const double high = *junction.above.level(point);
      return std::pair(point + (std::min(low, high) - junction.below.depth) * junction.normal,
                       point + (std::max(low, high) + junction.above.depth) * junction.normal);
    };
    std::vector<std::vector<Vec3>> rings(2);
    for (const Vec3 point : rim) {
      const auto [bottom, top] = ends(point);
      rings[0].push_back(bottom);
      rings[1].push_back(top);
    }
    const auto [bottom, top] = ends(junction.point);
    bridges.push_back(lofted(bottom, rings, top));
  }

  const Packing& packing_;
  double share_;
  Faceting faceting_;
  Interior interior_;
};

}  // namespace

std::vector<Shell> bridges_of(const Packing& packing, double share, Faceting faceting,
                              int threads) {
  const BridgeBuilder builder(packing, share, faceting);
  const std::vector<TouchingPair> pairs = list_contacts(packing, bridged_gap(share), threads);
  const Index count = packing.count() + std::ssize(pairs);
  std::vector<std::vector<Shell>> parts(lm::divide_up(count, lm::host_chunk));
  lm::for_each_chunk(threads, count, [&](Index chunk, Index first, Index last) {
    for (Index k = first; k < last; ++k) {
      if (k < packing.count()) {
        builder.add_at_walls(k, parts[chunk]);
      } else {
        builder.add_between(pairs[k - packing.count()], parts[chunk]);
      }
    }
  });
  std::vector<Shell> bridges;
  for (std::vector<Shell>& part : parts) std::ranges::move(part, std::back_inserter(bridges));
  return bridges;
}

}  // namespace grainpack
