#include "dem/minimize/dense_kernels.hpp"
#include "dem/minimize/sparse_kernels.hpp"
#include "dem/minimize/sums.hpp"
#include "lm_optimizer/exec/launch.cuh"

using namespace grainpack;

LM_DEVICE_FOR_EACH(Linearize<Forces<LinearLaw>, lm::CurvedForm>);
LM_DEVICE_FOR_EACH(Linearize<Forces<LinearLaw>, lm::GrowingForm>);
LM_DEVICE_FOR_EACH(Linearize<Forces<HertzLaw>, lm::CurvedForm>);
LM_DEVICE_FOR_EACH(Linearize<Forces<AmongFacets<LinearLaw>>, lm::CurvedForm>);
LM_DEVICE_FOR_EACH(Linearize<Forces<AmongFacets<HertzLaw>>, lm::CurvedForm>);
LM_DEVICE_FOR_EACH(Linearize<GapForces, lm::GrowingForm>);
LM_DEVICE_FOR_EACH(FindPinnedSizes);
LM_DEVICE_FOR_EACH(CountRows<OverlapPenalty>);
LM_DEVICE_FOR_EACH(CountRows<GapForces>);
LM_DEVICE_FOR_EACH(FillJacobian<OverlapPenalty>);
LM_DEVICE_FOR_EACH(FillJacobian<GapForces>);
LM_DEVICE_FOR_EACH(BoundStep<OverlapPenalty>);
LM_DEVICE_FOR_EACH(BoundStep<GapForces>);
LM_DEVICE_REDUCE(SumForces<LinearLaw>);
LM_DEVICE_REDUCE(SumForces<HertzLaw>);
LM_DEVICE_REDUCE(SumForces<AmongFacets<LinearLaw>>);
LM_DEVICE_REDUCE(SumForces<AmongFacets<HertzLaw>>);
LM_DEVICE_REDUCE(SumForces<GapClosingLaw>);
LM_DEVICE_REDUCE(MoveGrains<lm::CurvedForm::Node>);
LM_DEVICE_REDUCE(MoveGrains<lm::GrowingForm::Node>);
