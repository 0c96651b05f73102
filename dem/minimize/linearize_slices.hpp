#pragma once

#include "dem/minimize/sparse_kernels.hpp"

namespace grainpack {

/// Fills all segments of the model.
template <class Energy, class Form>
void run_linearize(lm::Executor& exec, const Linearize<Energy, Form>& kernel) {
  lm::for_each(exec, kernel.model.rows.segments(), kernel);
}

/// A free bed is linearised after every few sweeps, so on the host it has a quicker way to the same
/// terms.
void run_linearize(lm::Executor& exec, const Linearize<OverlapPenalty, lm::CoarseForm>& kernel);

}  // namespace grainpack
