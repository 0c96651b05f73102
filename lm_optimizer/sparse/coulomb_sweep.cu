#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/sparse/coulomb_sweep.hpp"

LM_DEVICE_FOR_EACH(lm::PrimeBalls);
LM_DEVICE_FOR_EACH(lm::WrenchOfFurtherSegments);
LM_DEVICE_FOR_EACH(lm::CoulombSweep);
LM_DEVICE_FOR_EACH(lm::CarrySpin);
LM_DEVICE_FOR_EACH(lm::Gather<lm::Ball>);
