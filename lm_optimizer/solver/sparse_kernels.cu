#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/solver/sparse_kernels.hpp"

LM_DEVICE_FOR_EACH(lm::PullOfFurtherSegments<false>);
LM_DEVICE_FOR_EACH(lm::PullOfFurtherSegments<true>);
LM_DEVICE_FOR_EACH(lm::Sweep<false>);
LM_DEVICE_FOR_EACH(lm::Sweep<true>);
LM_DEVICE_REDUCE(lm::PredictDecrease<false>);
LM_DEVICE_REDUCE(lm::PredictDecrease<true>);
LM_DEVICE_FOR_EACH(lm::CarryMomentum);
LM_DEVICE_FOR_EACH(lm::CountFurtherSegments);
LM_DEVICE_FOR_EACH(lm::FindOwner);
LM_DEVICE_FOR_EACH(lm::MeasureSlice);
LM_DEVICE_FOR_EACH(lm::Gather<lm::Displacement>);
