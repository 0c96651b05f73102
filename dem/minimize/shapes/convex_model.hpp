#pragma once

#include "dem/minimize/models.hpp"

namespace grainpack {

/// The overlaps of a system of convex bodies.
std::unique_ptr<OverlapModel> convex_model(ParticleSystem& system);
/// Ellipsoids that are pressed together, with linear springs and no weight.
std::unique_ptr<LoadedModel> convex_model(ParticleSystem& system, const Loading& loading);

}  // namespace grainpack
