#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/solver/sparse_kernels.hpp"

LM_DEVICE_FOR_EACH(lm::PullOfFurtherSegments<lm::Terms::linear>);
LM_DEVICE_FOR_EACH(lm::PullOfFurtherSegments<lm::Terms::growing>);
LM_DEVICE_FOR_EACH(lm::PullOfFurtherSegments<lm::Terms::turning>);
LM_DEVICE_FOR_EACH(lm::PullOfFurtherSegments<lm::Terms::coarse>);
LM_DEVICE_FOR_EACH(lm::Sweep<lm::Terms::linear>);
LM_DEVICE_FOR_EACH(lm::Sweep<lm::Terms::growing>);
LM_DEVICE_FOR_EACH(lm::Sweep<lm::Terms::turning>);
LM_DEVICE_FOR_EACH(lm::Sweep<lm::Terms::coarse>);
LM_DEVICE_REDUCE(lm::PredictDecrease<lm::Terms::linear>);
LM_DEVICE_REDUCE(lm::PredictDecrease<lm::Terms::growing>);
LM_DEVICE_REDUCE(lm::PredictDecrease<lm::Terms::turning>);
LM_DEVICE_REDUCE(lm::PredictDecrease<lm::Terms::coarse>);
LM_DEVICE_FOR_EACH(lm::CarryMomentum);
LM_DEVICE_FOR_EACH(lm::CountFurtherSegments);
LM_DEVICE_FOR_EACH(lm::FindOwner);
LM_DEVICE_FOR_EACH(lm::MeasureSlice);
LM_DEVICE_FOR_EACH(lm::Gather<lm::Displacement>);
LM_DEVICE_FOR_EACH(lm::CarryRadii);
LM_DEVICE_FOR_EACH(lm::CarryScales);
