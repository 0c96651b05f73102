#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/exec/offsets.hpp"

LM_DEVICE_REDUCE(lm::SumLengths);
LM_DEVICE_FOR_EACH(lm::FindKeyStart);
LM_DEVICE_FOR_EACH(lm::Gather<std::uint32_t>);
