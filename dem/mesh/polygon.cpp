#include "dem/mesh/polygon.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace grainpack {
namespace {

/// A polygon that loses one corner at a time.
class Ring {
 public:
  explicit Ring(const Polygon& polygon) : points_(polygon) {
    const int count = static_cast<int>(polygon.size());
    for (int i = 0; i < count; ++i) {
      corners_.push_back({(i + count - 1) % count, i, (i + 1) % count});
    }
    const Vec3 area = spanned_area(polygon);
    normal_ = normalized(area);
    straight_ = 1e-12 * norm(area);
    for (int i = 0; i < count; ++i) {
      if (turn(ear(i)) <= straight_) dents_.push_back(i);
    }
  }

  Triangle ear(int i) const {
    return {points_[corners_[i][0]], points_[i], points_[corners_[i][2]]};
  }

  /// Whether the ear lies outside the polygon, seen along its normal.
  bool sticks_out(int i) const {
    const Triangle t = ear(i);
    if (turn(t) <= straight_) return turn(t) < -straight_;
    return std::ranges::any_of(dents_, [&](int dent) {
      const Vec3 p = points_[dent];
      return turn({t.a, t.b, p}) >= 0 && turn({t.b, t.c, p}) >= 0 &&
             turn({t.c, t.a, p}) >= -straight_ && p != t.a && p != t.b && p != t.c;
    });
  }

  std::array<int, 3> clip(int i) {
    const auto [before, tip, after] = corners_[i];
    corners_[before][2] = after;
    corners_[after][0] = before;
    std::erase(dents_, tip);
    return corners_[i];
  }

 private:
  double turn(const Triangle& triangle) const { return dot(area_vector(triangle), normal_); }

  const Polygon& points_;
  std::vector<std::array<int, 3>> corners_;
  /// The corners that are not convex. No other can be the first to intrude on an ear.
  std::vector<int> dents_;
  Vec3 normal_;
  double straight_;
};

}  // namespace

Vec3 spanned_area(const Polygon& polygon) {
  Vec3 area;
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    area = area + area_vector({polygon[0], polygon[i - 1], polygon[i]});
  }
  return area;
}

std::vector<std::array<int, 3>> triangulate(const Polygon& polygon) {
  if (polygon.size() < 3) return {};
  if (polygon.size() == 3) return {{0, 1, 2}};
  Ring ring(polygon);
  // Small ears go first, which keeps the span of a bent loop taut. Ears that stick out go last
  // rather than never, so that even a twisted loop gets closed.
  using Rank = std::tuple<bool, double, int>;
  std::vector<Rank> ranks(polygon.size());
  std::set<Rank> queue;
  const auto enqueue = [&](int i) {
    ranks[i] = {ring.sticks_out(i), norm(area_vector(ring.ear(i))), i};
    queue.insert(ranks[i]);
  };
  for (int i = 0; i < std::ssize(polygon); ++i) enqueue(i);

  std::vector<std::array<int, 3>> triangles;
  while (queue.size() >= 3) {
    const auto ear = ring.clip(std::get<int>(*queue.begin()));
    triangles.push_back(ear);
    for (const int corner : ear) queue.erase(ranks[corner]);
    enqueue(ear[0]);
    enqueue(ear[2]);
  }
  return triangles;
}

std::array<Polygon, 2> split(const Polygon& polygon, Vec3 origin, Vec3 normal, double tolerance) {
  std::array<Polygon, 2> parts;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 from = polygon[i];
    const Vec3 to = polygon[(i + 1) % polygon.size()];
    const double start = dot(from - origin, normal);
    const double end = dot(to - origin, normal);
    if (start <= tolerance) parts[0].push_back(from);
    if (start >= -tolerance) parts[1].push_back(from);
    if (std::min(start, end) < -tolerance && std::max(start, end) > tolerance) {
      for (Polygon& part : parts) part.push_back(from + (start / (start - end)) * (to - from));
    }
  }
  return parts;
}

}  // namespace grainpack
