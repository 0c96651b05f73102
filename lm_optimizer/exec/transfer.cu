#include "lm_optimizer/exec/halo.hpp"
#include "lm_optimizer/exec/launch.cuh"

LM_DEVICE_FOR_EACH(lm::CopyRows);
LM_DEVICE_FOR_EACH(lm::ListFlagged);
LM_DEVICE_FOR_EACH(lm::FlagGhosts);
