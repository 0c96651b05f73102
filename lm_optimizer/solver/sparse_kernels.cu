#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/solver/sparse_kernels.hpp"

LM_DEVICE_FOR_EACH(lm::PullOfFurtherSegments);
LM_DEVICE_FOR_EACH(lm::Sweep);
LM_DEVICE_REDUCE(lm::PredictDecrease);
LM_DEVICE_FOR_EACH(lm::CarryMomentum);
LM_DEVICE_FOR_EACH(lm::CountFurtherSegments);
LM_DEVICE_FOR_EACH(lm::FindOwner);
LM_DEVICE_FOR_EACH(lm::MeasureSlice);
LM_DEVICE_FOR_EACH(lm::Gather<lm::Displacement>);
