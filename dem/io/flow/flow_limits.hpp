// Refuses the files for flow solvers that would be too large, or too coarse to mean anything.
#pragma once

#include "dem/flow/bed_surface.hpp"
#include "dem/flow/voxels.hpp"
#include "dem/job/job.hpp"
#include "dem/options/settings.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// What the options ask for. Until the packing has its grains, only they are checked.
VoxelGrid read_voxel_grid(const Settings& settings, const Packing& packing);
SurfaceOptions read_surface_options(const Settings& settings, const Packing& packing);
double read_cell_size(const Settings& settings, const PackingReport& report);

/// The same checks, as far as they can be made before a job has made its bed of about so many
/// bodies.
void check_flow_sizes(const Settings& settings, const Job& job, double bodies);

}  // namespace grainpack
