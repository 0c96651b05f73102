// The porosity of a bed's core, and its radial profile there.
#pragma once

#include "dem/measure/core.hpp"

namespace grainpack {

/// The radii of the two side walls of a round container. The inner one is 0 without an annulus.
struct RadialSpan {
  double outer;
  double inner;

  explicit RadialSpan(const Container& container)
      : outer(container.bounds.extent().x / 2), inner(container.core_diameter / 2) {}

  double width() const { return outer - inner; }
};

/// Whether the exact functions below know the container and the core. They take the grains as
/// single spheres that do not overlap.
bool has_exact_geometry(const Container& container, const Core& core);

double exact_core_porosity(const Packing& packing, const Core& core);
/// On the cylinders, spheres or circles about the container's middle that lie at these distances
/// from its side wall. They are `surfaces` equal steps apart, and begin half a step from the wall.
Profile exact_radial_porosity(const Packing& packing, const Core& core, int surfaces, int threads);

/// The same for any grains in any container. There is no porosity if no probe finds room.
std::optional<double> probed_core_porosity(const PoreProbe& probe, const Core& core);
Profile probed_radial_porosity(const PoreProbe& probe, const Core& core, int surfaces,
                               double diameter);

}  // namespace grainpack
