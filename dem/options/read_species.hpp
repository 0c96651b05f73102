#pragma once

#include "dem/job/job.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// Those of the job's tables, or else one without a name. What a table leaves out is the job's.
std::vector<Species> read_species(const Settings& settings, const Job& job, const Warn& warn);

/// The places of two species that cannot share a bed, as one is convex and the other is not alike.
struct ShapeClash {
  std::size_t species;
  std::size_t with;
};

/// Makes spheres beside clumps clumps of one, and gives equal shapes one object.
std::optional<ShapeClash> join_shapes(int dim, std::vector<Species>& all);

/// A share of the mass, which is relative.
double mass_share(const Setting& setting, std::string_view text);

}  // namespace grainpack
