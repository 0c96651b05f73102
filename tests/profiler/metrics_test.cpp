// CUPTI knows the chips without a GPU.
#ifdef MEPARALEL_HAS_CUPTI
#include <gtest/gtest.h>

#include "analysis/cupti/metric_set.hpp"

namespace meparalel {
namespace {

TEST(Metrics, AllExistOnHopperAndTakeFewPasses) {
  MetricSet set("GH100", nullptr);
  EXPECT_EQ(set.names().size(), metric_count);
  std::vector<std::uint8_t> config = set.config();
  CUpti_Profiler_Host_GetNumOfPasses_Params passes{
      .structSize = CUpti_Profiler_Host_GetNumOfPasses_Params_STRUCT_SIZE,
      .configImageSize = config.size(),
      .pConfigImage = config.data()};
  ASSERT_EQ(cuptiProfilerHostGetNumOfPasses(&passes), CUPTI_SUCCESS);
  EXPECT_LE(passes.numOfPasses, 8);
}

TEST(Metrics, AllExistOnTheRtx50Chips) {
  for (const char* chip : {"GB202", "GB203", "GB205", "GB206"}) {
    EXPECT_EQ(MetricSet(chip, nullptr).names().size(), metric_count) << chip;
  }
}

TEST(Metrics, NearlyAllExistOnOtherChips) {
  for (const char* chip : {"TU104", "GA100", "GA102", "AD102", "GB100"}) {
    EXPECT_GE(MetricSet(chip, nullptr).names().size(), metric_count - 2) << chip;
  }
}

}  // namespace
}  // namespace meparalel
#endif
