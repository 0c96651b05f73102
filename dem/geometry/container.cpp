#include "dem/geometry/container.hpp"

#include <algorithm>
#include <numbers>

#include "dem/geometry/walls.hpp"
#include "dem/mesh/cavity.hpp"

namespace grainpack {

double round_share_below(double height, int axes) {
  if (axes == 3) return height * height * (3 - 2 * height);
  const double angle = 2 * std::acos(1 - 2 * height);
  return (angle - std::sin(angle)) / (2 * std::numbers::pi);
}

bool Container::has_caps() const { return cavity && !cavity->openings.empty(); }

Domain Container::filled_bounds() const {
  Domain filled = bounds;
  if (fill_height) filled.high[up] = std::min(bounds.high[up], bounds.low[up] + *fill_height);
  return filled;
}

double Container::volume() const {
  if (cavity) return cavity->volume;
  const Vec3 extent = bounds.extent();
  const int round = round_axes();
  double whole = extent.x * extent.y * (dim() == 3 ? extent.z : 1);
  if (round > 0) whole *= std::numbers::pi / (2 * round);
  if (!fill_height) return whole;
  const double height = std::min(*fill_height / extent[up], 1.0);
  return whole * (up < round ? round_share_below(height, round) : height);
}

Container moved(Container container, Vec3 shift) {
  container.bounds.low = container.bounds.low + shift;
  container.bounds.high = container.bounds.high + shift;
  return container;
}

Container filled_to(Container container, std::optional<double> height) {
  container.fill_height = height;
  if (container.cavity) {
    const int up = container.up;
    auto cavity = std::make_shared<Cavity>(*container.cavity);
    cavity->volume = volume_below(*cavity, up, height.value_or(container.bounds.extent()[up]));
    container.cavity = std::move(cavity);
  }
  return container;
}

double height_for_volume(const Container& container, double volume) {
  double low = 0;
  double high = container.bounds.extent()[container.up];
  for (int halving = 0; halving < 20; ++halving) {
    const double middle = (low + high) / 2;
    (filled_to(container, middle).volume() < volume ? low : high) = middle;
  }
  return high;
}

WallBuffers::WallBuffers(lm::Executor& exec, const Container& container) {
  const Domain& bounds = container.bounds;
  walls_ = {.box = container.filled_bounds(),
            .round_axes = container.round_axes(),
            .centre = 0.5 * (bounds.low + bounds.high),
            .radius = bounds.extent().x / 2};
  if (container.cavity) {
    walls_.mesh = mesh_.emplace(exec, *container.cavity).view();
  } else {
    for (int axis = walls_.round_axes; axis < bounds.dim; ++axis) {
      walls_.low_face[axis] = walls_.high_face[axis] = !bounds.periodic[axis];
    }
  }
  const int up = container.up;
  if (walls_.box.high[up] < bounds.high[up]) walls_.high_face[up] = true;
}

}  // namespace grainpack
