#pragma once

#include <memory>

#include "dem/packing/bed.hpp"
#include "lm_optimizer/solver/loop.hpp"

namespace grainpack {

/// The minimisation of the overlaps among the grains that a bed holds now, by the sparse solver.
std::unique_ptr<lm::Model> sparse_model(Bed& bed);

}  // namespace grainpack
