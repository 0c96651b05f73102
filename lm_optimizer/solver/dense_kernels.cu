#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/solver/dense_kernels.hpp"

LM_DEVICE_REDUCE(lm::CheckDiagonal);
LM_DEVICE_FOR_EACH(lm::RaiseScale);
LM_DEVICE_FOR_EACH(lm::Damp);
LM_DEVICE_REDUCE(lm::DecreaseOfRow);
