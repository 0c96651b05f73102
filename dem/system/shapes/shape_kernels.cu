#include "dem/system/shapes/shape_start.hpp"
#include "dem/system/shapes/shape_tables.hpp"
#include "lm_optimizer/exec/launch.cuh"

using namespace grainpack;

LM_DEVICE_FOR_EACH(MakeClumps);
LM_DEVICE_FOR_EACH(MakeConvexBodies);
LM_DEVICE_FOR_EACH(FindMembers);
LM_DEVICE_FOR_EACH(lm::Gather<Pose>);
LM_DEVICE_FOR_EACH(lm::Gather<Quaternion>);
LM_DEVICE_FOR_EACH(lm::Gather<ConvexContact>);
LM_DEVICE_REDUCE(MoveClumps);
LM_DEVICE_REDUCE(ScaleClumps);
