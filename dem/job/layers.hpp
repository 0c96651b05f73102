// What the layers of a packing hold.
#pragma once

#include "dem/job/packing.hpp"

namespace grainpack {

struct LayerContent {
  /// Above the floor.
  double top = 0;
  /// Of the bodies whose centres lie in it.
  Index count = 0;
  /// Grains that reach into the next layer count there with that part, as their spheres of equal
  /// volume would. What stands out of a free surface counts in the top layer.
  double solid_fraction = 0;
};

/// `tops` rise.
std::vector<LayerContent> layer_contents(const Packing& packing, std::span<const double> tops);

/// Of the container between two heights above its floor.
double volume_between(const Container& container, double low, double high);

}  // namespace grainpack
