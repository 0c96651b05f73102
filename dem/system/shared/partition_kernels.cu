#include "dem/system/shared/seeking.hpp"
#include "lm_optimizer/exec/launch.cuh"

using namespace grainpack;

LM_DEVICE_FOR_EACH(ListConsignment<NeededElsewhere>);
LM_DEVICE_FOR_EACH(ListConsignment<Belongings>);
LM_DEVICE_FOR_EACH(ListConsignment<ByFirstSphere>);
LM_DEVICE_FOR_EACH(ListConsignment<NextStops>);
LM_DEVICE_FOR_EACH(ListConsignment<MarkedRows>);
LM_DEVICE_FOR_EACH(Reassign);
LM_DEVICE_FOR_EACH(SampleWork);
LM_DEVICE_FOR_EACH(FindSites);
LM_DEVICE_FOR_EACH(LabelMembers);
LM_DEVICE_FOR_EACH(LinkMembers);
LM_DEVICE_FOR_EACH(MoveRecords);
LM_DEVICE_FOR_EACH(InvertOrder);
LM_DEVICE_FOR_EACH(RenumberMembers);
LM_DEVICE_FOR_EACH(FillWith);
LM_DEVICE_FOR_EACH(MakeTravellers);
LM_DEVICE_FOR_EACH(MakeFirstTravellers);
LM_DEVICE_FOR_EACH(MarkStuck);
LM_DEVICE_FOR_EACH(lm::Gather<std::uint64_t>);
LM_DEVICE_FOR_EACH(lm::Gather<double>);
LM_DEVICE_FOR_EACH(lm::Gather<ContactKey>);
LM_DEVICE_REDUCE(Seek);
