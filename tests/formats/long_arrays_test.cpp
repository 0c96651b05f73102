#include "tests/formats/documents.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack {
namespace {

TEST(LongArrays, HaveTheSameBytesInVtkOnAnyNumberOfThreads) {
  // The points take more than one block of three threads.
  Packing packing{.container = test::walled_cube(40), .unit = *find_unit("mm")};
  for (int k = 0; k < 40'001; ++k) {
    const std::array place{k % 35, k / 35 % 35, k / 35 / 35};
    packing.grains.push_back(
        {{place[0] + 1.0, place[1] + 1.0, place[2] + 1 + 1e-7 * k}, 0.3 + 1e-6 * k});
    packing.ids.push_back(3 * k + 1);
  }
  PackingReport report = test::measured(packing);
  const test::Scratch scratch;
  for (const char* name : {"bed.vtp", "bed.vtu"}) {
    report.threads = 1;
    test::save(scratch / name, report);
    const std::string alone = scratch.read(name);
    report.threads = 3;
    test::save(scratch / name, report);
    EXPECT_TRUE(scratch.read(name) == alone);
    const Packing loaded = test::load_file(scratch / name).packing;
    EXPECT_TRUE(loaded.grains == packing.grains && loaded.ids == packing.ids);
  }
}

}  // namespace
}  // namespace grainpack
