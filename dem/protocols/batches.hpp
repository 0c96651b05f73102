// From a job's mixture to a system's batches, and back to a packing's species.
#pragma once

#include "dem/job/packing.hpp"
#include "dem/protocols/initial_sample.hpp"
#include "dem/system/batch_table.hpp"

namespace grainpack {

/// Empty if the solver needs nothing but the grains' sizes. `order` has their places in the sample,
/// by rank.
std::optional<BatchTable> batch_table(const Job& job, const InitialSample& sample,
                                      std::span<const std::uint32_t> order,
                                      const Container& placed_in, lm::Executor& exec);

/// For each batch. Empty if all have one shape.
std::vector<SharedShape> batch_shapes(const Job& job);
/// Null for a sphere.
const GrainShape* shape_of_grain(const Job& job, const InitialSample& sample, std::size_t place);

/// The job with the species that is softest, which Hertz's law must still hold for.
Job with_softest_species(Job job);

/// Sets the species, their materials and the densities. A body's id is its place in the sample,
/// from 1.
void label_species(const Job& job, const InitialSample& sample, Packing& packing);

}  // namespace grainpack
