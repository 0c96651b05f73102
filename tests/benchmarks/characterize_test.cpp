// The runs that `meparalel characterize` makes, here on the host.
#include <gmock/gmock.h>

#include "analysis/characterize/profiles.hpp"

namespace meparalel {
namespace {

/// Ceilings that were measured beside other tests stay out of the user's cache.
class Characterize : public testing::Test {
 protected:
  void SetUp() override { setenv("XDG_CACHE_HOME", testing::TempDir().c_str(), 1); }
};

TEST_F(Characterize, GivesEachReferenceKernelOneStageWithItsDeclaredWork) {
  const Profile profile = profile_kernels(Model::serial, &Ladder::least, [](const Kernel&) {});
  ASSERT_EQ(profile.stages.size(), kernels().size());
  for (std::size_t k = 0; k < kernels().size(); ++k) {
    EXPECT_EQ(profile.stages[k].name, kernels()[k].name);
  }
  EXPECT_EQ(profile.find("matmul")->declared.value().flops, 2 * 16 * 16 * 16);
  // Two steps, each a kick and a drift.
  EXPECT_EQ(profile.find("md")->calls, 4);
}

TEST_F(Characterize, ProfilesThePackingProgramBesideIt) {
  const Profile profile =
      profile_packing({"--backend", "cpu", "--count", "200", "--solid-fraction", "0.5"});
  EXPECT_EQ(profile.trace.quality.at("count"), 200);
  EXPECT_NE(profile.find(lm::stage::step), nullptr);
  EXPECT_THAT([] { profile_packing({"--count", "none"}); },
              testing::ThrowsMessage<std::runtime_error>(testing::EndsWith("grainpack failed")));
}

}  // namespace
}  // namespace meparalel
