#pragma once

#include <memory>

#include "dem/packing/bed.hpp"
#include "lm_optimizer/dense/dense_algebra.hpp"
#include "lm_optimizer/solver/loop.hpp"

namespace grainpack {

/// As `sparse_model`, by classic Levenberg-Marquardt: each step solves the normal equations of the
/// pairs that overlap at its start.
std::unique_ptr<lm::Model> dense_model(Bed& bed, lm::DenseAlgebra& algebra);

}  // namespace grainpack
