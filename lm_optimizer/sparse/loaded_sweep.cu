// Apart from the others, so that a job which does not need these does not wait for them to load.
#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/sparse/sweep.hpp"

LM_SWEEP_KERNELS(lm::CurvedForm);
LM_SWEEP_KERNELS(lm::GrowingForm);
