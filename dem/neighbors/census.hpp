// The size classes of grains that are already in an executor's memory.
#pragma once

#include "dem/neighbors/grain_grid.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace grainpack {

/// As `size_classes`.
std::vector<SizeClass> take_census(lm::Executor& exec, View<const Grain> grains);

struct ClassMembers {
  SizeClass members;

  LM_HOST_DEVICE void operator+=(const ClassMembers& more) {
    members.count += more.members.count;
    members.largest_radius = std::max(members.largest_radius, more.members.largest_radius);
  }
};

struct FindClassMembers {
  View<const Grain> grains;
  /// Of all grains. With 0, every grain is in class 0.
  double largest_radius;
  int class_index;

  LM_HOST_DEVICE ClassMembers operator()(Index i) const {
    const double radius = grains[i].radius;
    if (size_class(radius, largest_radius) != class_index) return {};
    return {{1, radius}};
  }
};

}  // namespace grainpack
