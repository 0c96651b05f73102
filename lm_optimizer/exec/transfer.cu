#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/exec/transfer.hpp"

LM_DEVICE_FOR_EACH(lm::CopyRows);
LM_DEVICE_FOR_EACH(lm::ListFlagged);
