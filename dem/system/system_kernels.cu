// Those that a free bed needs are in dem/minimize/free_kernels.cu.
#include "dem/system/addition_kernels.hpp"
#include "dem/system/contact_table.hpp"
#include "dem/system/drop_kernels.hpp"
#include "dem/system/level_kernels.hpp"
#include "dem/system/size_ranks.hpp"
#include "dem/system/void_kernels.hpp"
#include "lm_optimizer/exec/launch.cuh"

using namespace grainpack;

LM_DEVICE_FOR_EACH(ScaleGrains);
LM_DEVICE_FOR_EACH(CountUp);
LM_DEVICE_FOR_EACH(CountLaps);
LM_DEVICE_FOR_EACH(ListContacts);
LM_DEVICE_FOR_EACH(FindLaterRows);
LM_DEVICE_FOR_EACH(lm::Gather<ContactRecord>);
LM_DEVICE_FOR_EACH(KeyBySize);
LM_DEVICE_FOR_EACH(AssignRanks);
LM_DEVICE_FOR_EACH(TakeRankedSizes);
LM_DEVICE_FOR_EACH(ProbeVoid);
LM_DEVICE_FOR_EACH(KeepLargest);
LM_DEVICE_FOR_EACH(CompactGrains);
LM_DEVICE_FOR_EACH(ShrinkApart);
LM_DEVICE_FOR_EACH(lm::Gather<GrainStep>);
LM_DEVICE_FOR_EACH(NudgeGrains);
LM_DEVICE_REDUCE(YieldPlace);
LM_DEVICE_REDUCE(FindMisplaced);
LM_DEVICE_REDUCE(DrawClearPlace);
LM_DEVICE_REDUCE(DropAndRoll);
LM_DEVICE_REDUCE(FitSizes);
LM_DEVICE_REDUCE(MoveGrains<GrainStep>);
LM_DEVICE_REDUCE(SolidsBelow);
LM_DEVICE_FOR_EACH(ShiftLevel);
