#include "dem/neighbors/grain_grid.hpp"
#include "dem/neighbors/search_kernels.hpp"
#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/exec/offsets.hpp"

LM_DEVICE_FOR_EACH(grainpack::AssignCell);
LM_DEVICE_FOR_EACH(grainpack::OrderWithinCell);
LM_DEVICE_FOR_EACH(grainpack::CountEarlier);
LM_DEVICE_FOR_EACH(grainpack::ListKeptRows);
LM_DEVICE_FOR_EACH(grainpack::ListLongRows);
LM_DEVICE_FOR_EACH(lm::Gather<grainpack::Grain>);
LM_DEVICE_REDUCE(grainpack::FindClassMembers);
