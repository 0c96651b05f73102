// The table of curves, and the page that draws them.
#include "dem/model/text.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/program.hpp"

namespace grainpack::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Curves : public Program {
 protected:
  /// A column of the rows of c.csv that have this curve and source.
  std::vector<double> column(std::string_view curve, std::string_view source, int place) const {
    const std::string text = scratch.read("c.csv");
    std::vector<double> values;
    for (std::string_view rest = text; !rest.empty();) {
      const std::vector<std::string_view> cells = split(take_line(rest), ',');
      EXPECT_EQ(cells.size(), 9);
      if (cells[0] == curve && cells[1] == source)
        values.push_back(to_number(cells[place]).value());
    }
    return values;
  }
};

TEST_F(Curves, OfATubeAreThoseOfItsInspection) {
  ASSERT_EQ(pack("--diameter 2 --unit mm --cylinder 10,auto --count 200 --porosity 0.48 --gap 0.02 "
                 "-o bed.vtp -o bed.html --curves c.csv"),
            0)
      << err;
  ASSERT_EQ(shell("grainpack inspect bed.vtp --json m.json"), 0);
  EXPECT_THAT(out, AllOf(HasSubstr("least gap  0.02"), HasSubstr("without 3 diameters at each end"),
                         HasSubstr("0.4265 at D/d = 5, by Dixon (1988)")));
  const auto measures = json("m.json");
  EXPECT_NEAR(measures["least_gap"], 0.025, 0.005 + 1e-12);
  EXPECT_THAT(
      scratch.read("c.csv"),
      testing::StartsWith("curve,source,x_name,x,unit,x_in_diameters,y_name,y,format\n"
                          "radial_porosity,measured,distance_from_side_wall,0.05,mm,0.025,"));
  const auto expect_same = [](const std::vector<double>& values, const std::vector<double>& known) {
    EXPECT_FALSE(known.empty());
    EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-7), known));
  };
  const auto& radial = measures["radial_porosity"];
  expect_same(column("radial_porosity", "measured", 5), radial["distance_in_diameters"]);
  expect_same(column("radial_porosity", "de Klerk (2003)", 7),
              radial["correlations"][0]["porosity"]);
  for (const char* name : {"radial_porosity", "porosity_by_height", "porosity_by_wall_distance"})
    expect_same(column(name, "measured", 7), measures[name]["porosity"]);
  expect_same(column("pair_correlation", "measured", 3), measures["pair_correlation"]["r"]);
  expect_same(column("core_porosity", "measured", 7), {measures["core_porosity"].get<double>()});
  expect_same(column("contacts", "measured", 7), {100});

  EXPECT_THAT(scratch.read("bed.html"),
              AllOf(HasSubstr("200 spheres in a tube 5 diameters wide has a porosity of 0.480"),
                    HasSubstr("de Klerk (2003)"), Not(HasSubstr("The grading curve")),
                    Not(HasSubstr("contacts of a grain"))));
}

TEST_F(Curves, OfAGradedCellHaveNoWallAndNoCorrelation) {
  ASSERT_EQ(pack("--sizes uniform:1,2 --count 100 --state jammed -o bed.html "
                 "--curves c.csv --json s.json"),
            0)
      << err;
  EXPECT_THAT(scratch.read("c.csv"), Not(testing::ContainsRegex("wall|Dixon")));
  const std::vector<double> shares = column("contacts", "measured", 7);
  double mean = 0;
  for (std::size_t contacts = 0; contacts < shares.size(); ++contacts)
    mean += contacts * shares[contacts] / 100;
  EXPECT_NEAR(mean, json("s.json")["mean_coordination"], 1e-6);
  EXPECT_THAT(scratch.read("bed.html"),
              AllOf(HasSubstr("The grading curve"), HasSubstr("Sauter mean diameter"),
                    Not(HasSubstr("in its core")), Not(HasSubstr("nearest wall"))));
}

TEST_F(Curves, OfAMeshHaveNoAxisButItsFacetsHaveAGap) {
  const Mesh cone = revolved({{0, 0}, {2, 0}, {4, 8}, {0, 8}}, 7);
  scratch.write("cone.obj", obj(cone));
  scratch.write("bed.csv", "x,y,z,diameter\n0,0,1.5,1\n1.5,0.5,4,1\n0,1,6.5,1\n");
  ASSERT_EQ(
      shell("grainpack inspect bed.csv --unit m --mesh cone.obj --json m.json --curves c.csv"), 0)
      << err;
  EXPECT_NEAR(json("m.json")["least_wall_gap"],
              std::min({brute_distance(cone, {0, 0, 1.5}), brute_distance(cone, {1.5, 0.5, 4}),
                        brute_distance(cone, {0, 1, 6.5})}) -
                  0.5,
              1e-6);
  EXPECT_THAT(scratch.read("c.csv"), AllOf(HasSubstr("nearest_wall"), Not(HasSubstr("radial"))));
}

}  // namespace
}  // namespace grainpack::test
