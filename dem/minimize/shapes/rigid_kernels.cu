#include "dem/minimize/shapes/clump_kernels.hpp"
#include "dem/minimize/shapes/convex_kernels.hpp"
#include "lm_optimizer/exec/launch.cuh"

using namespace grainpack;

LM_DEVICE_FOR_EACH(SetClumpBlocks<lm::Block>);
LM_DEVICE_FOR_EACH(SetClumpBlocks<lm::BallBlock>);
LM_DEVICE_FOR_EACH(CountPoints);
LM_DEVICE_FOR_EACH(LinearizeConvex);
LM_DEVICE_FOR_EACH(TurnConvexBodies);
LM_DEVICE_REDUCE(FindDeepest);
LM_DEVICE_REDUCE(SumClumps);
LM_DEVICE_REDUCE(ApproachPairs);
LM_DEVICE_REDUCE(SumWallOverlaps);
LM_DEVICE_REDUCE(SumConvexForces);
LM_DEVICE_REDUCE(MoveGrains<lm::Twist>);
