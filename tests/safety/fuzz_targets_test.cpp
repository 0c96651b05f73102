// The fuzz targets, without the fuzzer.
#include <algorithm>

#include "tests/fuzz/targets.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

void feed(std::string_view name, std::string_view bytes) {
  std::ranges::find(fuzz_targets(), name, &FuzzTarget::name)->read(bytes);
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(FuzzTargets, DeepNestingIsRefusedAndDoesNotOverflowTheStack) {
  for (const char* part : {"a.", "1.", "1.1 . ", "1a1.", "',' . "}) {
    const std::string key = repeated(part, 300'000) + "1";
    for (const std::string& line : {key + " = 1", "[" + key + "]", "a = {" + key + " = 1}"}) {
      EXPECT_THAT([&] { feed("job", line); }, Refuses("only plain keys")) << part;
    }
  }
  EXPECT_THAT([&] { feed("job", repeated("1.1 . ", 4999) + "1 = 1"); }, Refuses("is a section"));
  feed("job", "count = 9\nsizes = 'classes:" + repeated("1.5=0.5,", 3000) + "1=1'");

  const auto nested = [](int depth) {
    return "{\"a\":" + repeated("[", depth) + repeated("]", depth) + ",\"b\":1,\"c\":2}\n";
  };
  EXPECT_THAT([&] { feed("packing", "header\n" + nested(300'000)); }, Refuses("damaged"));
  EXPECT_THAT([&] { feed("checkpoint", "grainpack checkpoint 1\n" + nested(30'000)); },
              Refuses("damaged"));
}

TEST(FuzzTargets, TakeTheirSeeds) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const std::string& seed : target.seeds()) EXPECT_NO_THROW(target.read(seed)) << seed;
  }
}

}  // namespace
}  // namespace grainpack::test
