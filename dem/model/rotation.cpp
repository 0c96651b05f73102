#include "dem/model/rotation.hpp"

#include <utility>

namespace grainpack {

Quaternion rotation_between(Vec3 from, Vec3 to) {
  if (dot(from, to) >= 0) return unit_quaternion({1 + dot(from, to), cross(from, to)});
  // Opposite vectors have no least rotation. Half a turn comes first, about z where that serves, so
  // that a plane bed stays in its plane.
  const Vec3 near = unit_vector(std::abs(from.z) < 0.9 ? 2 : 0);
  const Quaternion half_turn = unit_quaternion({0, near - dot(near, from) * from});
  return rotation_between(-1 * from, to) * half_turn;
}

Eigensystem eigensystem(const Tensor& tensor, double tolerance) {
  // Each round squares the error.
  constexpr int most_rounds = 12;
  const double size = norm(tensor[0]) + norm(tensor[1]) + norm(tensor[2]);
  Quaternion frame;
  const auto entry = [&](int row, int column) {
    const Vec3 b = rotate(frame, unit_vector(column));
    return dot(rotate(frame, unit_vector(row)),
               {dot(tensor[0], b), dot(tensor[1], b), dot(tensor[2], b)});
  };
  bool has_turned = true;
  for (int round = 0; round < most_rounds && std::exchange(has_turned, false); ++round) {
    for (int axis = 0; axis < 3; ++axis) {
      const int p = (axis + 1) % 3;
      const int q = (axis + 2) % 3;
      if (!(std::abs(entry(p, q)) > tolerance * size)) continue;
      const double angle = std::atan(2 * entry(p, q) / (entry(p, p) - entry(q, q))) / 2;
      frame = unit_quaternion(
          frame * Quaternion{std::cos(angle / 2), std::sin(angle / 2) * unit_vector(axis)});
      has_turned = true;
    }
  }
  return {{entry(0, 0), entry(1, 1), entry(2, 2)}, frame};
}

}  // namespace grainpack
