#include "dem/geometry/container.hpp"

#include <numbers>

#include "dem/mesh/cavity.hpp"

namespace grainpack {
namespace {

/// Corners that run anticlockwise about z.
using Contour = std::vector<Vec3>;

Contour circle(const Domain& bounds, double share, double z, int round_sides) {
  const Vec3 centre = 0.5 * (bounds.low + bounds.high);
  const double radius = share * bounds.extent().x / 2;
  Contour ring;
  for (int k = 0; k < round_sides; ++k) {
    const double angle = 2 * std::numbers::pi * k / round_sides;
    ring.push_back({centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle), z});
  }
  return ring;
}

Contour rectangle(const Domain& bounds, double z) {
  const Vec3& low = bounds.low;
  const Vec3& high = bounds.high;
  return {{low.x, low.y, z}, {high.x, low.y, z}, {high.x, high.y, z}, {low.x, high.y, z}};
}

/// From the bottom up.
std::vector<Contour> rings_of(const Container& container, int round_sides) {
  const Domain& bounds = container.bounds;
  const auto section = [&](double z) {
    return container.round_axes() == 0 ? rectangle(bounds, z) : circle(bounds, 1, z, round_sides);
  };
  if (bounds.dim == 2) return {section(0)};
  if (container.round_axes() < 3) return {section(bounds.low.z), section(bounds.high.z)};
  std::vector<Contour> rings;
  const int steps = round_sides / 2;
  for (int k = 0; k < steps; ++k) {
    const double angle = std::numbers::pi * (k + 0.5) / steps;
    rings.push_back(circle(bounds, std::sin(angle),
                           bounds.low.z + bounds.extent().z * (1 - std::cos(angle)) / 2,
                           round_sides));
  }
  return rings;
}

/// The rings of an annulus run up its outer wall, down its inner one, and back to the start.
void add_core_rings(const Container& container, int round_sides, std::vector<Contour>& rings) {
  const Domain& bounds = container.bounds;
  const double share = container.core_diameter / bounds.extent().x;
  rings.push_back(circle(bounds, share, bounds.high.z, round_sides));
  if (bounds.dim == 2) return;
  rings.push_back(circle(bounds, share, bounds.low.z, round_sides));
  rings.push_back(rings.front());
}

}  // namespace

std::vector<Triangle> boundary(const Container& container, int sides) {
  std::vector<Triangle> triangles;
  if (container.cavity) {
    for (const Triangle& wall : container.cavity->walls) triangles.push_back(flipped(wall));
    return triangles;
  }
  std::vector<Contour> rings = rings_of(container, sides);
  if (container.kind->has_core) add_core_rings(container, sides, rings);
  const Contour& bottom = rings.front();
  const Contour& top = rings.back();
  for (std::size_t k = 2; k < top.size() && !container.kind->has_core; ++k) {
    triangles.push_back({top[0], top[k - 1], top[k]});
    if (container.dim() == 3) triangles.push_back({bottom[0], bottom[k], bottom[k - 1]});
  }
  for (std::size_t level = 1; level < rings.size(); ++level) {
    const Contour& below = rings[level - 1];
    const Contour& above = rings[level];
    for (std::size_t k = 0; k < above.size(); ++k) {
      const std::size_t next = (k + 1) % above.size();
      triangles.push_back({below[k], below[next], above[next]});
      triangles.push_back({below[k], above[next], above[k]});
    }
  }
  return triangles;
}

}  // namespace grainpack
