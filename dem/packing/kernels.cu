#include "dem/packing/bed_kernels.hpp"
#include "dem/packing/dense_kernels.hpp"
#include "dem/packing/random_start.hpp"
#include "lm_optimizer/exec/launch.cuh"

LM_DEVICE_REDUCE(grainpack::PlaceGrains);
LM_DEVICE_FOR_EACH(grainpack::RelocateGrains);
LM_DEVICE_REDUCE(grainpack::SumOverlaps);
LM_DEVICE_FOR_EACH(grainpack::CountWalls);
LM_DEVICE_REDUCE(grainpack::MoveGrains<lm::Displacement>);
LM_DEVICE_FOR_EACH(grainpack::RestoreOrder);
LM_DEVICE_FOR_EACH(grainpack::MeasureRow);
LM_DEVICE_FOR_EACH(grainpack::LinearizeSparse);
LM_DEVICE_FOR_EACH(grainpack::LinearizeCoarse);
LM_DEVICE_REDUCE(grainpack::MoveGrains<grainpack::GrainStep>);
LM_DEVICE_FOR_EACH(grainpack::ScaleGrains);
LM_DEVICE_FOR_EACH(grainpack::CopyGrains);
LM_DEVICE_FOR_EACH(grainpack::CountUp);
LM_DEVICE_FOR_EACH(grainpack::CountOverlaps);
LM_DEVICE_FOR_EACH(grainpack::LinearizeDense);
LM_DEVICE_FOR_EACH(grainpack::BoundStep);
