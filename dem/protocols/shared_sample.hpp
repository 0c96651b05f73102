// Between the two ways in which processes share a bed: the sample and the packing by slices of the
// ids, and the particle system by regions of space. All of this is collective.
#pragma once

#include "dem/protocols/trial.hpp"

namespace grainpack {

/// For each body of this process's system, ghosts too, the value that its place in the sample has.
/// `of_slice` has those of this process's slice.
template <class T>
std::vector<T> look_up(PackingTrial& trial, const std::vector<T>& of_slice);

/// In the order of the slice, and wrapped into the cell.
std::vector<Grain> spheres_of_slice(PackingTrial& trial);
/// Each rank is a place in the slice.
std::vector<Placement> placements_of_slice(PackingTrial& trial);
std::vector<SharedTraction> tractions_of_slice(PackingTrial& trial, Index first_row);

}  // namespace grainpack
