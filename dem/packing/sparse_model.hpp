#pragma once

#include <memory>

#include "dem/packing/bed.hpp"
#include "dem/packing/bed_model.hpp"
#include "lm_optimizer/solver/sparse_step.hpp"

namespace grainpack {

/// The minimisation of the overlaps among the grains that a bed holds now, by the sparse solver.
std::unique_ptr<BedModel> sparse_model(Bed& bed);

/// Makes room in the solver's rows for the bed's pair list.
void lay_out_rows(const Bed& bed, lm::SparseStep& solver);
lm::Work linearizing_work(const Bed& bed, bool coarse = false);

}  // namespace grainpack
