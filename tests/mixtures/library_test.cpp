// What the C++ library adds to the commands. tests/python tries the same calls on each kind of bed.
#include <nlohmann/json.hpp>

#include "tests/mixtures/mixed_beds.hpp"

namespace grainpack::test {
namespace {

TEST(Library, AJobThatIsAmendedByItsEstimatePacks) {
  const Options job{{"count", 60.0}, {"Void_Ratio", 0.2}};
  try {
    pack(job);
    FAIL() << "packed beyond the densest lattice";
  } catch (const Unreachable& error) {
    const auto summary = nlohmann::json::parse(pack(amended(job, error.estimate())).summary());
    EXPECT_NEAR(summary["solid_fraction"], error.estimate().solid_fraction.value(), 1e-12);
    EXPECT_FALSE(error.estimate().count);
  }
  EXPECT_TRUE(Unreachable("no estimate").estimate().options.empty());
}

TEST(Library, ABedComesBackFromItsBytesAndIsMeasuredWithOptions) {
  const Specimen bed = from_arrays({{{1, 1, 1}, {3.2, 1, 1}}, {1, 1}}, {{"box", "5,2,2"}});
  const Specimen back = deserialize(bed.serialize());
  EXPECT_EQ(back.positions(), bed.positions());
  EXPECT_EQ(nlohmann::json::parse(back.inspect())["contacts"], 0);
  EXPECT_EQ(nlohmann::json::parse(back.inspect({{"contact-gap", 0.11}}))["contacts"], 1);
  EXPECT_THAT([] { deserialize("a bed"); }, Refuses("cannot read the stored bed"));
}

}  // namespace
}  // namespace grainpack::test
