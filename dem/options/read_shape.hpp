// The options --shape and --size-is. These functions throw InputError.
#pragma once

#include "dem/job/job.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// Null for spheres.
SharedShape read_shape(const Settings& settings, int dim);

/// Sets the job's shape, and makes its sizes those of the spheres of equal volume.
void read_shape(const Settings& settings, Job& job);

/// The file that a value of --shape names, or an empty path.
std::filesystem::path shape_file(const Setting& shape);

}  // namespace grainpack
