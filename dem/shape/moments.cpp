// A slice through spheres is a union of discs, whose moments follow from its open arcs by Green's
// theorem. Each sphere's arcs are integrated over its height.
#include "dem/shape/moments.hpp"

#include <vector>

namespace grainpack {
namespace {

constexpr double pi = std::numbers::pi;

/// Calls `visit(place, weight)` for the points of Gauss and Legendre's rule of eight, on each of
/// so many equal panels.
template <class Visit>
void for_each_gauss_point(double from, double to, int panels, const Visit& visit) {
  constexpr std::array places{0.1834346424956498, 0.5255324099163290, 0.7966664774136267,
                              0.9602898564975363};
  constexpr std::array weights{0.3626837833783620, 0.3137066458778873, 0.2223810344533745,
                               0.1012285362903763};
  const double half = (to - from) / (2 * panels);
  for (int panel = 0; panel < panels; ++panel) {
    const double middle = from + (2 * panel + 1) * half;
    for (std::size_t k = 0; k < places.size(); ++k) {
      visit(middle - half * places[k], half * weights[k]);
      visit(middle + half * places[k], half * weights[k]);
    }
  }
}

/// Adds what an arc of a slice's outline contributes to a layer of this thickness.
void add_arc(Vec3 centre, double radius, double from, double to, double thickness, Moments& sum) {
  // The rule is exact to rounding over such an angle.
  constexpr double widest_panel = 0.8;
  const int panels = static_cast<int>(std::ceil((to - from) / widest_panel));
  for_each_gauss_point(from, to, panels, [&](double angle, double weight) {
    const Vec3 outward{std::cos(angle), std::sin(angle), 0};
    const Vec3 point = Vec3{centre.x, centre.y, 0} + radius * outward;
    // The thin triangle from the z axis to this piece of the arc.
    const double volume = thickness * weight * radius * dot(point, outward) / 2;
    const Vec3 centroid = (2.0 / 3) * point + Vec3{0, 0, centre.z};
    sum.volume += volume;
    sum.first = sum.first + volume * centroid;
    add_outer(sum.second, volume, centroid);
    add_outer(sum.second, volume / 18, point);
  });
}

class OpenSurface {
 public:
  OpenSurface(std::span<const Grain> spheres, std::size_t index) : own_(spheres[index]) {
    for (std::size_t k = 0; k < spheres.size(); ++k) {
      const Grain& other = spheres[k];
      const double distance = norm(other.position - own_.position);
      // Of spheres that are the same, the first counts.
      if (other == own_ ? k < index : distance + own_.radius <= other.radius) is_hidden_ = true;
      if (std::abs(own_.radius - other.radius) < distance && distance < own_.radius + other.radius)
        cutting_.push_back(other);
    }
  }

  void add_slice(double z, double thickness, Moments& sum) {
    if (is_hidden_) return;
    const double squared = squared_radius_at(own_, z);
    const double radius = std::sqrt(std::max(squared, 0.0));
    covered_.clear();
    for (const Grain& other : cutting_) {
      const double x = other.position.x - own_.position.x;
      const double y = other.position.y - own_.position.y;
      const double excess = squared + x * x + y * y - squared_radius_at(other, z);
      const double bound = 2 * radius * std::sqrt(x * x + y * y);
      if (excess >= bound) continue;
      if (excess <= -bound) return;
      const double half = std::acos(excess / bound);
      const double middle = std::atan2(y, x);
      covered_.emplace_back(middle - half, middle + half);
      const double lap = middle < 0 ? 2 * pi : -2 * pi;
      if (std::abs(middle) + half > pi)
        covered_.emplace_back(middle + lap - half, middle + lap + half);
    }
    covered_.emplace_back(pi, pi);
    std::ranges::sort(covered_);
    double open_from = -pi;
    for (const auto& [from, to] : covered_) {
      if (from > open_from)
        add_arc({own_.position.x, own_.position.y, z}, radius, open_from, from, thickness, sum);
      open_from = std::max(open_from, to);
    }
  }

  void add_all_slices(Moments& sum) {
    const std::vector<double> heights = kinks();
    for (std::size_t k = 1; k < heights.size(); ++k) {
      const double half = (heights[k] - heights[k - 1]) / 2;
      const int panels = 1 + static_cast<int>(panels_per_radius * half / own_.radius);
      // Arcs open as the root of the height, and are smooth in this angle.
      for_each_gauss_point(0, pi, panels, [&](double angle, double weight) {
        add_slice(heights[k] - half * (1 + std::cos(angle)), weight * half * std::sin(angle), sum);
      });
    }
  }

 private:
  static constexpr int panels_per_radius = 24;
  /// With more neighbours, most kinks are hidden, and it costs too much to find the others.
  static constexpr std::size_t most_traced = 24;

  static double squared_radius_at(const Grain& sphere, double z) {
    return sphere.radius * sphere.radius - (z - sphere.position.z) * (z - sphere.position.z);
  }

  /// The poles, and the lowest and highest points of the circles where other spheres cut this one.
  std::vector<double> kinks() const {
    const double radius = own_.radius;
    std::vector<double> heights{own_.position.z - radius, own_.position.z + radius};
    if (cutting_.size() > most_traced) return heights;
    for (const Grain& other : cutting_) {
      const Vec3 apart = other.position - own_.position;
      const double along =
          (dot(apart, apart) + radius * radius - other.radius * other.radius) / (2 * norm(apart));
      const double across = std::sqrt(std::max(radius * radius - along * along, 0.0));
      for (const double side : {-across, across}) {
        heights.push_back(own_.position.z +
                          (along * apart.z + side * std::hypot(apart.x, apart.y)) / norm(apart));
      }
    }
    std::ranges::sort(heights);
    return heights;
  }

  Grain own_;
  bool is_hidden_ = false;
  std::vector<Grain> cutting_;
  /// Angles, between -3 pi and 3 pi.
  std::vector<std::pair<double, double>> covered_;
};

}  // namespace

Tensor Moments::inertia() const {
  Tensor spread = second;
  add_outer(spread, -volume, centroid());
  const double trace = spread[0].x + spread[1].y + spread[2].z;
  for (int row = 0; row < 3; ++row)
    spread[row] = (1 / volume) * (trace * unit_vector(row) - spread[row]);
  return spread;
}

Moments moments_of_union(std::span<const Grain> spheres, int dim) {
  Moments sum;
  for (std::size_t k = 0; k < spheres.size(); ++k) {
    OpenSurface surface(spheres, k);
    dim == 2 ? surface.add_slice(0, 1, sum) : surface.add_all_slices(sum);
  }
  return sum;
}

Moments moments_of_surface(std::span<const Triangle> surface) {
  Moments sum;
  for (const auto& [a, b, c] : surface) {
    const double volume = dot(a, cross(b, c)) / 6;
    sum.volume += volume;
    sum.first = sum.first + (volume / 4) * (a + b + c);
    for (const Vec3 point : {a, b, c, a + b + c}) add_outer(sum.second, volume / 20, point);
  }
  return sum;
}

}  // namespace grainpack
