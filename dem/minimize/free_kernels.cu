// The kernels that a free bed needs, those of its system too. CUDA loads a file's kernels together,
// which takes a good part of a small job's solve, so all others stay out of this one.
#include "dem/minimize/sparse_kernels.hpp"
#include "dem/minimize/sums.hpp"
#include "dem/system/random_start.hpp"
#include "lm_optimizer/exec/launch.cuh"

using namespace grainpack;

LM_DEVICE_FOR_EACH(RelocateGrains);
LM_DEVICE_FOR_EACH(CountWalls);
LM_DEVICE_FOR_EACH(OrderById);
LM_DEVICE_FOR_EACH(CopyGrains);
LM_DEVICE_FOR_EACH(MeasureRow);
LM_DEVICE_FOR_EACH(Linearize<OverlapPenalty, lm::FlatForm>);
LM_DEVICE_FOR_EACH(Linearize<OverlapPenalty, lm::CoarseForm>);
LM_DEVICE_REDUCE(PlaceGrains);
LM_DEVICE_REDUCE(SumOverlaps);
LM_DEVICE_REDUCE(MoveGrains<lm::FlatForm::Node>);
LM_DEVICE_REDUCE(MoveGrains<lm::CoarseForm::Node>);
