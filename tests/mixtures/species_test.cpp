// Species: their shares, their contacts, and their files.
#include <numeric>
#include <random>

#include "tests/mixtures/mixed_beds.hpp"
#include "tests/support/brute_bodies.hpp"

namespace grainpack::test {
namespace {

class SpeciesBeds : public Mixes {};
RUN_ON_EVERY_BACKEND(SpeciesBeds);
class SpeciesFiles : public testing::Test, public JobFiles {};

TEST_F(SpeciesFiles, RandomMixturesHaveTheirSharesOfTheMass) {
  std::mt19937 random(3);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 30; ++trial) {
    const int count = trial % 2 == 0 ? 0 : static_cast<int>(between(200, 3000));
    std::string job = count > 0 ? fmt::format("porosity = 0.9;count = {}", count)
                                : "porosity = 0.9;box = [22, 22, 22]";
    std::vector<double> shares(2 + trial % 3);
    std::vector<double> densities;
    for (double& share : shares) {
      const double least = between(0.7, 2);
      job += fmt::format(";[[species]];share = {};density = {};sizes = '{}:{},{}'",
                         share = between(1, 10), densities.emplace_back(between(500, 9000)),
                         trial % 4 < 2 ? "uniform" : "loguniform", least, least * between(1.05, 2));
    }
    const Packing packing = pack_job(job).packing;
    std::vector<double> masses(shares.size());
    double heaviest = 0;
    for (Index i = 0; i < packing.count(); ++i) {
      const double mass = densities.at(packing.species.at(i) - 1) * ball(packing.grains[i].radius);
      masses[packing.species[i] - 1] += mass;
      heaviest = std::max(heaviest, mass);
    }
    const double all = std::reduce(masses.begin(), masses.end());
    for (std::size_t k = 0; k < shares.size(); ++k) {
      EXPECT_NEAR(masses[k] / all, shares[k] / std::reduce(shares.begin(), shares.end()),
                  std::max(0.002, heaviest / all))
          << job;
    }
    EXPECT_TRUE(count == 0 || packing.count() == count) << job;
    EXPECT_NEAR(grains_volume(packing), 0.1 * packing.container.volume(), ball(2)) << job;
  }
}

/// The mean net force over the mean contact force, of `sand_and_rubber` in metres, and its stress.
std::pair<double, double> balance_by_hertz(const Packing& packing, double gravity) {
  const std::array compliances{(1 - 0.2 * 0.2) / 1e9, (1 - 0.45 * 0.45) / 3e7};
  const std::array densities{2650.0, 1100.0};
  const Domain& cell = packing.container.bounds;
  double nets = 0;
  double pushes = 0;
  double contacts = 0;
  double virial = 0;
  for (Index i = 0; i < packing.count(); ++i) {
    const auto [at, r] = packing.grains[i];
    Vec3 net{0, 0, -gravity * densities.at(packing.species[i] - 1) * ball(r)};
    const auto press = [&](Vec3 apart, double overlap, double reduced, double compliance) {
      if (overlap <= 0) return;
      const double push = 4 / (3 * compliance) * std::sqrt(reduced * overlap) * overlap;
      net = net + push / norm(apart) * apart;
      pushes += push;
      virial += push * norm(apart) / 2;
      ++contacts;
    };
    const double own = compliances.at(packing.species[i] - 1);
    if (!cell.periodic[2]) press({0, 0, 1}, r - at.z, r, own);
    for (Index j = 0; j < packing.count(); ++j) {
      const Vec3 apart = cell.nearest_image(at - packing.grains[j].position);
      const double other = packing.grains[j].radius;
      if (j != i)
        press(apart, r + other - norm(apart), r * other / (r + other),
              own + compliances.at(packing.species[j] - 1));
    }
    nets += norm(net);
  }
  return {nets / packing.count() / (pushes / contacts),
          virial / (3 * cell.extent().x * cell.extent().y * cell.extent().z)};
}

TEST_P(SpeciesBeds, EachPairHasItsOwnModulusAndEachGrainItsWeight) {
  const auto [unbalanced, stress] = balance_by_hertz(
      mix("state = 'stressed';stress = 2e4;count = 200" + sand_and_rubber).packing, 0);
  EXPECT_LT(unbalanced, 1e-3);
  EXPECT_NEAR(stress, 2e4, 100);
  const Packing settled =
      mix("state = 'settled';box = [7, 7, 'auto'];periodic = 'xy';gravity = 0.5;count = 150" +
          sand_and_rubber)
          .packing;
  EXPECT_LT(balance_by_hertz(settled, 0.5).first, 1e-3);
}

TEST_P(SpeciesBeds, APairHasTheLowerFriction) {
  const PackingReport report =
      mix("state = 'stressed';stress = 5e4;count = 300" + rough_and_smooth);
  std::array<double, 2> most{};
  for (const Traction& traction : report.packing.tractions) {
    double& own = most.at(
        std::max(report.packing.species[traction.first], report.packing.species[traction.second]) -
        1);
    own = std::max(own, norm(widened(traction.share)));
  }
  EXPECT_THAT(most[0], testing::AllOf(testing::Gt(0.45), testing::Le(0.7)));
  EXPECT_THAT(most[1], testing::AllOf(testing::Gt(0.1), testing::Le(0.15)));
  EXPECT_LT(report.mechanics.value().unbalanced_force_ratio, 1e-3);
  EXPECT_LT(report.mechanics.value().unbalanced_torque_ratio, 1e-3);
}

const std::string three_shapes =
    ";[[species]];diameter = 1.2;share = 1;[[species]];shape = 'dimer:1.5';share = 1;density = 1000"
    ";[[species]];shape = 'rod:3,0.6';diameter = 1.3;share = 1;young = 1e9";

TEST_P(SpeciesBeds, SpheresAndClumpsMix) {
  for (const std::string job : {"porosity = 0.42;count = 200", "count = 120"}) {
    const Packing packing = mix(job + three_shapes).packing;
    EXPECT_GE(least_body_gap(packing), 0) << job;
    std::map<std::uint32_t, std::uint32_t> rows;
    for (const std::uint32_t body : packing.body_of) ++rows[body];
    for (Index row = 0; row < packing.count(); ++row)
      ASSERT_EQ(rows[packing.body_of[row]], packing.species[row]);
  }
  const Mechanics loaded =
      mix("state = 'stressed';stress = 5e4;friction = 0.4;count = 100" + three_shapes)
          .mechanics.value();
  EXPECT_LT(loaded.unbalanced_force_ratio, 1e-3);
  EXPECT_NEAR(loaded.mean_stress, 5e4, 250);
}

TEST_F(SpeciesFiles, KeepTheirNamesAndMaterials) {
  const PackingReport made = pack_job(
      "state = 'stressed';stress = 5e4;count = 150;output = ['a.vtp', 'a.data', 'a.xyz', 'a.csv']" +
      rough_and_smooth);
  for (const char* file : {"a.vtp", "a.data", "a.xyz"}) {
    const PackingReport back = read(file);
    EXPECT_TRUE(back.packing.materials == made.packing.materials) << file;
    EXPECT_EQ(back.packing.species, made.packing.species) << file;
    EXPECT_EQ(back.packing.densities, made.packing.densities) << file;
    EXPECT_NEAR(back.mechanics.value().mean_stress, 5e4, 250) << file;
    EXPECT_LT(back.mechanics.value().unbalanced_force_ratio, 1e-3) << file;
  }
  EXPECT_THAT(files.read("a.csv"), testing::StartsWith("id,x,y,z,radius,species\n"));
  for (const NamedMaterial& species : read("a.vtp", "--young 5e8").packing.materials)
    EXPECT_EQ(species.material.young, 5e8);
}

TEST_F(SpeciesFiles, TakeWhatTheyLeaveOutFromTheJob) {
  const Packing packing = pack_job(
                              "count = 200;porosity = 0.7;diameter = 3;young = 2e9;poisson = 0.1"
                              ";[[species]];share = '50%';poisson = 0.2;[[species]];share = "
                              "50;diameter = 1;poisson = 0.3")
                              .packing;
  EXPECT_EQ(packing.grains.front().radius, 1.5);
  EXPECT_EQ(packing.materials.at(1).material.young, 2e9);
  EXPECT_THAT(warnings, testing::HasSubstr("poisson has no effect, as every species has its own"));
}

TEST_F(SpeciesFiles, ComeFromTheLibrarysOptionsToo) {
  const Specimen bed = pack({{"count", 300.0},
                             {"porosity", 0.7},
                             {"species.1.share", 1.0},
                             {"species.2.diameter", 2.0},
                             {"species.2.share", 4.0}});
  EXPECT_EQ(std::ranges::count(bed.species(), 2), 100);
  EXPECT_THAT([] { pack({{"species.2.share", 1.0}}); }, Refuses("species.1.KEY"));
}

TEST_F(SpeciesFiles, BadOnesAreRefusedWithTheirTableAndKey) {
  const std::string first =
      "count = 50;porosity = 0.7;[[species]];name = 'a';share = 1;[[species]];";
  const std::pair<const char*, const char*> cases[]{
      {"share = 0", "line 7: species 2: share 0: a share must be above 0"},
      {"share = -1", "species 2: share -1"},
      {"name = 'b'", "line 6: species 2 has no share"},
      {"share = 1;name = 'A'", "an earlier species has this name"},
      {"share = 1;name = '=cmd()'", "species 2: name"},
      {"share = 1;name = 'a\"b'", "species 2: name"},
      {"share = 1;yuong = 1", "did you mean young?"},
      {"share = 1;seed = 4", "stands above the first table"},
      {"share = 1;diameters = 'd.txt'", "a list fixes its count"},
      {"share = 1;shape = 'cube'", "only one convex shape"},
      {"share = 1;poisson = 0.7", "species 2: poisson 0.7"},
  };
  for (const auto& pair : cases)
    EXPECT_THAT([&] { pack_job(first + pair.first); }, Refuses(pair.second));
  EXPECT_THAT([&] { pack_job("[species];share = 1"); }, Refuses("[[species]]"));
  EXPECT_THAT([&] { pack_job("box = [9, 9, 9];state = 'filled'" + sand_and_rubber); },
              Refuses("chooses the sizes itself"));
}

}  // namespace
}  // namespace grainpack::test
