#include "dem/shape/clump_match.hpp"

namespace grainpack {

std::optional<ClumpPose> match_clump(const GrainShape& clump, std::span<const Grain> spheres) {
  const double tolerance = 1e-4 * clump.bounding_radius;
  const std::vector<Grain>& own = clump.spheres;
  if (own.size() != spheres.size()) return std::nullopt;
  const auto best = [&](const auto& merit) {
    return std::ranges::max_element(own, {}, merit) - own.begin();
  };
  const auto largest = best([](const Grain& sphere) { return sphere.radius; });
  const double size = spheres[largest].radius / own[largest].radius;
  const auto own_arm = [&](Index k) { return own[k].position - own[0].position; };
  const auto arm = [&](Index k) {
    return (1 / size) * (spheres[k].position - spheres[0].position);
  };

  // The farthest sphere gives an axis, and the one that is farthest from that gives the rest.
  Quaternion orientation;
  const auto end =
      best([&](const Grain& sphere) { return norm(sphere.position - own[0].position); });
  const Vec3 own_axis = normalized(own_arm(end));
  const Vec3 axis = normalized(arm(end));
  if (own_axis != Vec3{} && axis != Vec3{}) orientation = rotation_between(own_axis, axis);
  const auto side = best([&](const Grain& sphere) {
    return norm(cross(sphere.position - own[0].position, own_axis));
  });
  if (norm(cross(own_arm(side), own_axis)) > tolerance / 4) {
    const Vec3 from = cross(axis, rotate(orientation, own_arm(side)));
    const Vec3 to = cross(axis, arm(side));
    const double angle = std::atan2(dot(cross(from, to), axis), dot(from, to));
    orientation = Quaternion{std::cos(angle / 2), std::sin(angle / 2) * axis} * orientation;
  }

  for (Index k = 0; k < std::ssize(own); ++k) {
    if (!(norm(rotate(orientation, own_arm(k)) - arm(k)) +
              std::abs(spheres[k].radius / size - own[k].radius) <
          tolerance))
      return std::nullopt;
  }
  return ClumpPose{{spheres[0].position - rotate(orientation, size * own[0].position), size},
                   orientation};
}

}  // namespace grainpack
