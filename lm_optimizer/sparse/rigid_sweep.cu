#include "lm_optimizer/exec/launch.cuh"
#include "lm_optimizer/sparse/group_sweep.hpp"
#include "lm_optimizer/sparse/point_sweep.hpp"

#define LM_GROUP_KERNELS(Form)                 \
  LM_DEVICE_FOR_EACH(lm::PullOnMembers<Form>); \
  LM_DEVICE_FOR_EACH(lm::SweepGroups<Form>);
LM_GROUP_FORMULATIONS(LM_GROUP_KERNELS)

LM_DEVICE_FOR_EACH(lm::WrenchOnMembers);
LM_DEVICE_FOR_EACH(lm::SweepCoulombGroups);
LM_DEVICE_FOR_EACH(lm::SweepPoints);
LM_DEVICE_FOR_EACH(lm::CarryTwist);
LM_DEVICE_FOR_EACH(lm::Gather<lm::Twist>);
LM_DEVICE_FOR_EACH(lm::Gather<lm::Member>);
LM_DEVICE_REDUCE(lm::WorkOfLoads);
LM_DEVICE_REDUCE(lm::ForecastPoints);
