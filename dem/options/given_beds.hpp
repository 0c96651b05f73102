// What --start and --fixed add to a job.
#pragma once

#include "dem/job/job.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// In the job's unit, and in its container. The options have had their say on its material.
struct GivenBed {
  Packing packing;
  Material material;
};

struct GivenBeds {
  std::optional<GivenBed> start;
  std::optional<GivenBed> fixed;

  /// The one that gives a job its unit, container and material where the options do not.
  const GivenBed* first() const { return start ? &*start : fixed ? &*fixed : nullptr; }
};

/// Whether the settings ask for grains of their own.
bool has_new_grains(const Settings& settings);

/// Sets the job's container, fit and origin where the settings name no container.
void take_container(const Settings& settings, const GivenBeds& given, Job& job);

/// Adds their species and batches to the job's, and brings its amounts and its container in line.
/// Returns all batches with their shares of the grains that move.
std::vector<Batch> add_given_beds(const Settings& settings, const GivenBeds& given, Job& job);

}  // namespace grainpack
