// How many grains each batch gets. A job without a mixture is one batch, in one layer.
#pragma once

#include "dem/protocols/initial_sample.hpp"

namespace grainpack {

/// Of so many grains of these sizes.
double volume_of(const Job& job, const SizeDistribution& sizes, Index count);

/// Of the bed that the job starts from. The volumes and counts below are those of new grains.
double start_solids(const Job& job);

/// The volume of each layer's grains, where the job's solid fraction is about this.
std::vector<double> first_solids(const Job& job, double solid_fraction);
std::vector<double> solids_by_layer(const InitialSample& sample, const Job& job);

std::vector<Index> counts_for_solids(const Job& job, std::span<const double> by_layer);
/// For a job without layers.
std::vector<Index> counts_for_total(const Job& job, Index total);

/// Sets the counts, the diameters and their batches: those of a start, and then the job's list, or
/// else from the largest grain to the smallest.
void set_grains(InitialSample& sample, const Job& job, std::vector<Index> counts);

}  // namespace grainpack
