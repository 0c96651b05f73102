#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/sparse/sweep.hpp"

#define LM_SWEEP_KERNELS(Form)                         \
  LM_DEVICE_FOR_EACH(lm::PrimeNodes<Form>);            \
  LM_DEVICE_FOR_EACH(lm::PullOfFurtherSegments<Form>); \
  LM_DEVICE_FOR_EACH(lm::Sweep<Form>);                 \
  LM_DEVICE_REDUCE(lm::PredictDecrease<Form>);         \
  LM_DEVICE_FOR_EACH(lm::CarryMomentum<Form>);         \
  LM_DEVICE_FOR_EACH(lm::Gather<Form::Node>);
LM_FORMULATIONS(LM_SWEEP_KERNELS)
LM_DEVICE_FOR_EACH(lm::CountFurtherSegments);
LM_DEVICE_FOR_EACH(lm::FindOwner);
LM_DEVICE_FOR_EACH(lm::MeasureSlice);
