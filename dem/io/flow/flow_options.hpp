// The options of the group Flow. Each function throws InputError for a value that it cannot take.
#pragma once

#include "dem/flow/bed_surface.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

bool writes_voxels(const Settings& settings);
/// Of the grains.
bool writes_surfaces(const Settings& settings);

double asked_voxel_size(const Settings& settings, Unit unit);
/// Of the OpenFOAM case, for a bed with this D10.
double asked_cell_size(const Settings& settings, Unit unit, double d10);
SurfaceOptions asked_surface(const Settings& settings);

/// Refuses the options that no output uses.
void check_flow_options(const Settings& settings);

}  // namespace grainpack
