// The options of the group Flow, and the limits of the files that they ask for.
#pragma once

#include "dem/flow/bed_surface.hpp"
#include "dem/flow/voxels.hpp"
#include "dem/job/job.hpp"
#include "dem/options/settings.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// These three throw InputError, also if the file would not fit. Until the packing has its grains,
/// they check only the options.
VoxelGrid read_voxel_grid(const Settings& settings, const Packing& packing);
SurfaceOptions read_surface_options(const Settings& settings, const Packing& packing);
/// Of the OpenFOAM case.
double read_cell_size(const Settings& settings, const PackingReport& report);

/// Refuses the options that no output uses.
void check_flow_options(const Settings& settings);

/// Refuses a job whose voxels or triangles will not fit, as far as that is known before its bed is.
/// It makes about so many bodies.
void check_flow_sizes(const Settings& settings, const Job& job, double bodies);

/// Says where the files will differ from what the user would take them for.
void warn_of_flow_files(const Settings& settings, const PackingReport& report, const Warn& warn);

}  // namespace grainpack
