#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "dem/model/vec3.hpp"

namespace grainpack {

/// A box, some of whose axes wrap around.
struct Domain {
  int dim = 3;
  Vec3 low;
  /// In 2D, z is 0 at both corners.
  Vec3 high;
  std::array<bool, 3> periodic{};

  constexpr Vec3 extent() const { return high - low; }

  /// The image of a point that lies in [low, high) on the periodic axes.
  LM_HOST_DEVICE Vec3 wrap(Vec3 point) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (!periodic[axis]) continue;
      const double period = high[axis] - low[axis];
      point[axis] -= period * std::floor((point[axis] - low[axis]) / period);
      // Rounding can leave a point on or just past a face.
      if (!(low[axis] <= point[axis] && point[axis] < high[axis])) point[axis] = low[axis];
    }
    return point;
  }

  bool operator==(const Domain&) const = default;
};

/// A cylinder stands on the z axis. A sphere is a disc in 2D.
enum class Shape { box, cylinder, sphere, mesh };

std::string_view name(Shape shape);

struct Cavity;

struct Container {
  Shape shape = Shape::box;
  /// The bounding box, which fixes the size and place of every shape.
  Domain bounds;
  /// The axis that points up.
  int up = 2;
  /// If set, grains lie only this far above the lowest point, as under a lid.
  std::optional<double> fill_height;
  /// For a mesh. It was found with this `up` and `fill_height`.
  std::shared_ptr<const Cavity> cavity;

  int dim() const { return bounds.dim; }
  /// How many of the leading axes the round wall spans: 0, 2 or 3.
  int round_axes() const;
  /// The bounding box of the part that is filled.
  Domain filled_bounds() const;
  /// The volume (area in 2D) of the part that is filled.
  double volume() const;
};

/// The same container with another fill height, or none.
Container filled_to(Container container, std::optional<double> height);
/// The fill height below which the container has this volume, or its whole height if it has less.
double height_for_volume(const Container& container, double volume);

}  // namespace grainpack
