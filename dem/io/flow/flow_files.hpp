// Files for flow solvers: voxels, the surfaces of the grains and the container, and a case that
// OpenFOAM meshes.
#pragma once

#include "dem/flow/bed_surface.hpp"
#include "dem/flow/patches.hpp"
#include "dem/job/job.hpp"
#include "dem/options/outputs.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// Each of these reads its options, and checks the size of its file if the bed is there already.
Outputs::Write vti_writer(const Settings& settings, const PackingReport& report);
Outputs::Write tiff_writer(const Settings& settings, const PackingReport& report);
Outputs::Write npy_writer(const Settings& settings, const PackingReport& report);
Outputs::Write stl_writer(const Settings& settings, const PackingReport& report);
void add_openfoam_case(const Settings& settings, const PackingReport& report, Outputs& outputs);

void warn_of_flow_files(const Settings& settings, const PackingReport& report, const Warn& warn);

/// Binary STL, in `unit`.
void write_grains_stl(const std::filesystem::path& path, const PackingReport& report,
                      const SurfaceOptions& options, PeriodicFaces faces, Unit unit);

/// Of its container, and fine enough for its smallest grain.
inline std::vector<Patch> patches_of(const PackingReport& report) {
  return patches_of(report.packing.container, report.statistics.smallest_diameter / 2);
}

/// Text STL, with a solid for each patch. Each length is multiplied by `scale`.
void write_patches_stl(const std::filesystem::path& path, std::span<const Patch> patches,
                       double scale = 1);

}  // namespace grainpack
