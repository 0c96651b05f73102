// The fuzz targets, without the fuzzer.
#include "tests/fuzz/targets.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

TEST(FuzzTargets, TakeTheirSeeds) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const std::string& seed : target.seeds()) EXPECT_NO_THROW(target.read(seed)) << seed;
  }
}

}  // namespace
}  // namespace grainpack::test
