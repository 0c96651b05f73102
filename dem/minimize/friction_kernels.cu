#include "dem/minimize/friction_kernels.hpp"
#include "lm_optimizer/exec/launch.cuh"

using namespace grainpack;

LM_DEVICE_FOR_EACH(CommitSlips);
LM_DEVICE_FOR_EACH(ListTangentialForces<false>);
LM_DEVICE_FOR_EACH(ListTangentialForces<true>);
LM_DEVICE_FOR_EACH(lm::Gather<StoredSlip>);
LM_DEVICE_REDUCE(LinearizeFriction<false>);
LM_DEVICE_REDUCE(LinearizeFriction<true>);
LM_DEVICE_REDUCE(MoveGrains<lm::Ball>);
