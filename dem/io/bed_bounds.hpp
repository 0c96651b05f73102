// The room that a bed takes up, as advice on its container.
#pragma once

#include "dem/job/job.hpp"
#include "dem/job/packing.hpp"
#include "dem/mesh/box_tree.hpp"

namespace grainpack {

/// Of the grains' surfaces.
Box bounds_of(const std::vector<Grain>& grains);

/// The options that give this box.
std::string box_flags(const Box& box, int dim);

/// Warns if the bed is far from filling a simulation box, which is then not its container.
void warn_of_empty_room(const Packing& packing, const std::string& file, const Warn& warn);

}  // namespace grainpack
