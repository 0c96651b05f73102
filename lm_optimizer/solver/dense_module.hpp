#pragma once

#include <memory>

#include "lm_optimizer/dense/dense_algebra.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace lm {

/// Opens the module for the executor's back end. The executor must outlive the result.
/// Throws BackendUnavailable if the module, or a library that it needs, is missing.
std::unique_ptr<DenseAlgebra> load_dense_algebra(Executor& exec);

}  // namespace lm
