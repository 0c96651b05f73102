#include "dem/packing/loaded/dense_loaded_kernels.hpp"
#include "dem/packing/loaded/force_kernels.hpp"
#include "dem/packing/loaded/size_kernels.hpp"
#include "dem/packing/loaded/void_kernels.hpp"
#include "lm_optimizer/exec/launch.cuh"

LM_DEVICE_REDUCE(grainpack::SumForces);
LM_DEVICE_FOR_EACH(grainpack::LinearizeLoaded);
LM_DEVICE_REDUCE(grainpack::FitSizes);
LM_DEVICE_FOR_EACH(grainpack::KeyBySize);
LM_DEVICE_FOR_EACH(grainpack::AssignRanks);
LM_DEVICE_FOR_EACH(grainpack::TakeRankedSizes);
LM_DEVICE_FOR_EACH(grainpack::ProbeVoid);
LM_DEVICE_FOR_EACH(grainpack::KeepLargest);
LM_DEVICE_FOR_EACH(grainpack::CompactGrains);
LM_DEVICE_FOR_EACH(grainpack::ShrinkApart);
LM_DEVICE_FOR_EACH(grainpack::CountInteractions);
LM_DEVICE_FOR_EACH(grainpack::FindPinnedSizes);
LM_DEVICE_FOR_EACH(grainpack::LinearizeDenseLoaded);
LM_DEVICE_FOR_EACH(grainpack::BoundLoadedStep);
