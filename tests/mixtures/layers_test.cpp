// Layers: their densities, their species, and the interfaces between them.
#include "tests/mixtures/mixed_beds.hpp"

namespace grainpack::test {
namespace {

class Layers : public Mixes {
 protected:
  /// For layers that are 9 high. The top one also has what stands out of it.
  static void expect_densities(const PackingReport& report, std::vector<double> wanted,
                               double area) {
    const Packing& packing = report.packing;
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const double low = 9.0 * k;
      const double above =
          k + 1 == wanted.size() ? fraction_between(packing, low + 9, low + 18, area) : 0;
      const double fraction = fraction_between(packing, low, low + 9, area) + above;
      EXPECT_NEAR(fraction, wanted[k], 0.01) << k;
      EXPECT_NEAR(report.layers.at(k).solid_fraction, fraction, 1e-3) << k;
      if (k == 0) continue;
      const auto [least, most] = std::minmax(wanted[k - 1], wanted[k]);
      EXPECT_THAT(fraction_between(packing, low - 0.5, low + 0.5, area),
                  testing::AllOf(testing::Gt(least - 0.05), testing::Lt(most + 0.05)))
          << k;
    }
  }
};
RUN_ON_EVERY_BACKEND(Layers);

const std::string coarse_and_fine =
    ";[[species]];name = 'coarse';sizes = 'uniform:1.5,2';[[species]];name = 'fine';sizes = "
    "'uniform:0.8,1.1'";

std::string layer(const std::string& keys) { return ";[[layers]];height = 9;" + keys; }

TEST_P(Layers, OfAFreeBedKeepTheirDensitiesAndHaveNoSeam) {
  const PackingReport report = mix("box = [14, 14, 40];periodic = 'xy'" + coarse_and_fine +
                                   layer("species = 'fine';solid-fraction = 0.6") +
                                   layer("species = ['coarse'];porosity = 0.5") +
                                   layer("species = {coarse = 1, fine = 1};void-ratio = 0.65"));
  const Packing& packing = report.packing;
  expect_densities(report, {0.6, 0.5, 1 / 1.65}, 196);
  EXPECT_GE(least_grain_gap(packing), 0);
  EXPECT_EQ(packing.container.fill_height, 27);
  for (Index i = 0; i < packing.count(); ++i) {
    const double z = packing.grains[i].position.z;
    ASSERT_TRUE(packing.species[i] == 1 ? z > 7 : z < 12 || z > 15) << z;
  }
}

TEST_P(Layers, WithFrictionEachHasItsOwnDensity) {
  const std::string job =
      "periodic = 'xy';box = [8, 8, 'auto'];unit = 'mm';sizes = 'uniform:0.9,1.3';friction = 0.6;";
  const std::string layers = layer("solid-fraction = 0.615") + layer("solid-fraction = 0.595");
  for (const std::string state :
       {"state = 'settled';young = 1e6", "state = 'stressed';stress = 1e4"}) {
    SCOPED_TRACE(state);
    const PackingReport report = mix(fmt::format("{}{}{}", job, state, layers));
    expect_densities(report, {0.615, 0.595}, 64);
    EXPECT_LT(report.mechanics.value().unbalanced_force_ratio, 1e-3);
  }
}

TEST_P(Layers, WithoutDensitiesTheyFillTheirHeights) {
  const Packing packing =
      mix("state = 'settled';young = 1e6;unit = 'mm';box = [8, 8, 'auto'];periodic = 'xy'" +
          coarse_and_fine + layer("species = 'fine'") + layer("species = 'coarse'"))
          .packing;
  std::array<double, 2> sums{};
  for (Index i = 0; i < packing.count(); ++i)
    sums.at(packing.species[i] - 1) += packing.grains[i].position.z;
  EXPECT_NEAR(sums[1] / std::ranges::count(packing.species, 2), 4.5, 0.5);
  EXPECT_NEAR(sums[0] / std::ranges::count(packing.species, 1), 13.5, 0.8);
}

class LayerFiles : public testing::Test, public JobFiles {};

TEST_F(LayerFiles, BadOnesAreRefusedWithTheirTableAndKey) {
  const std::string box = "box = [9, 9, 12];porosity = 0.6";
  const std::pair<std::string, const char*> cases[]{
      {box + layer("") + layer(""),
       "layer 2: height 9: the layers then reach 18 m, and the container only 12"},
      {box + ";[[layers]];porosity = 0.5" + layer(""), "layer 1 has no height"},
      {box + ";[[layers]];height = 0", "layer 1: height 0"},
      {box + ";[[layers]];height = 0.2", "has no room for its grains"},
      {box + layer("species = 'sand'"), "the job has no [[species]]"},
      {box + sand_and_rubber + layer("species = 'clay'"), "name some of the species sand, rubber"},
      {box + sand_and_rubber + layer("species = 'sand'"), "rubber, is in no layer"},
      {box + sand_and_rubber + layer("species = {sand = 1, rubber = 0}"),
       "a share must be above 0"},
      {box + layer("density = 0.5"), "is no key of a layer"},
      {box + ";count = 100" + layer(""), "the layers' heights decide the count"},
      {box + ";periodic = 'z'" + layer(""), "must fill the period"},
      {box + ";state = 'jammed'" + layer(""),
       "layer 1 has a density, and a jammed bed has only one"},
      {"box = [9, 9, 20]" + layer("porosity = 0.5") + layer(""), "layer 2 has no solid-fraction"},
      {"box = [9, 9, 9];state = 'settled'" + layer(""), "grains stand out of a settled bed"},
      {"porosity = 0.5" + layer(""), "needs a container"},
  };
  for (const auto& pair : cases) EXPECT_THAT([&] { pack_job(pair.first); }, Refuses(pair.second));
}

TEST_F(LayerFiles, OneThatIsTooDenseIsNamed) {
  EXPECT_THAT(
      [&] { pack_job("box = [6, 6, 18]" + layer("porosity = 0.45") + layer("porosity = 0.25")); },
      testing::ThrowsMessage<Unreachable>(testing::HasSubstr("layer 2")));
}

}  // namespace
}  // namespace grainpack::test
