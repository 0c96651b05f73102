#pragma once

#include <memory>

#include "dem/packing/bed.hpp"
#include "dem/packing/bed_model.hpp"
#include "lm_optimizer/dense/dense_algebra.hpp"

namespace grainpack {

/// As `sparse_model`, by classic Levenberg-Marquardt: each step solves the normal equations of the
/// pairs that overlap at its start.
std::unique_ptr<BedModel> dense_model(Bed& bed, lm::DenseAlgebra& algebra);

}  // namespace grainpack
