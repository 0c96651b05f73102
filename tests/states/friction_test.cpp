// Beds with friction, checked by brute force. Small beds scatter, so the bounds on their density
// are wide.
#include <regex>

#include "dem/measure/statistics.hpp"
#include "dem/measure/wind_up.hpp"
#include "tests/packing/packs.hpp"
#include "tests/support/brute_forces.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

const std::string sand = "--sizes uniform:1,1.5 --unit mm --friction 0.5 ";
const std::string quartz = sand + "--young 7e10 --state stressed ";

double void_ratio_of(const Packing& packing) {
  return packing.container.volume() / grains_volume(packing) - 1;
}

class WithFriction : public Packs {
 protected:
  /// Checks the balance, Coulomb's limit and the stresses.
  Packing at_rest(const std::string& line) {
    SCOPED_TRACE(line);
    const Job job = read_job(flags(line), Feedback().warn);
    Packing packing = run(line).packing;
    found = equilibrium_of(packing, job.material);
    EXPECT_LT(found.unbalanced, 1e-3);
    EXPECT_LT(found.unbalanced_torque, 1e-3);
    EXPECT_LE(found.most_mobilized, 1);
    EXPECT_EQ(found.unsupported, 0);
    for (int axis = 0; job.stress && axis < packing.container.dim(); ++axis) {
      const double asked = job.axis_stresses ? (*job.axis_stresses)[axis] : *job.stress;
      EXPECT_NEAR(found.stresses[axis] / asked, 1, 5e-3) << axis;
    }
    return packing;
  }

  std::string refusal(const std::string& line) {
    try {
      run(line);
    } catch (const Unreachable& error) {
      return error.what();
    }
    return "it was packed";
  }

  Equilibrium found;
};
// Threads give the serial back end's bytes, as one test shows.
INSTANTIATE_TEST_SUITE_P(, WithFriction, testing::Values(lm::Backend::serial, lm::Backend::cuda),
                         [](const auto& test) { return std::string(lm::name(test.param)); });

/// Stiff spheres jam at 0.64 with 6 contacts without friction, and tend to 0.56 with 4 as it grows.
TEST_P(WithFriction, MoreFrictionGivesALooserBedWithFewerContacts) {
  for (const auto& [friction, fraction, contacts] :
       {std::tuple{0.1, 0.613, 5.5}, {0.5, 0.578, 4.5}}) {
    const Packing packing =
        at_rest(fmt::format("--sizes uniform:1,1.5 --unit mm --young 7e10 --state stressed "
                            "--stress 1e5 --count 600 --friction {}",
                            friction));
    EXPECT_NEAR(1 / (1 + void_ratio_of(packing)), fraction, 0.008);
    EXPECT_NEAR(measure(packing, exec(), 0).mechanical_coordination, contacts, 0.2);
    EXPECT_GT(found.most_mobilized, 0.8);
  }
}

TEST_P(WithFriction, AVoidRatioIsMetInEveryContainer) {
  const Scratch scratch;
  const std::string can =
      scratch.write("can.obj", obj(revolved({{0, 0}, {4, 0}, {4, 9}, {0, 9}}, 24))).string();
  for (const auto& [container, ratio] : std::vector<std::pair<std::string, double>>{
           {"--count 250", 0.65},
           {"--count 250 --cylinder 8,auto --wall-friction 0.3", 0.82},
           {"--box 8,8,8 --periodic x", 0.77},
           {"--sphere 10", 0.8},
           {"--mesh " + can, 0.84},
           {"--count 250 --dim 2", 0.22}}) {
    const Packing packing = at_rest(fmt::format("{}--stress {} {} --void-ratio {}", quartz,
                                                ratio < 0.3 ? 100 : 1e5, container, ratio));
    EXPECT_NEAR(void_ratio_of(packing), ratio, 0.002) << container;
    EXPECT_NEAR(packing.size_scale, 1, container.starts_with("--count") ? 0 : 0.005) << container;
  }
}

TEST_P(WithFriction, RelativeDensityRunsFromTheLoosestToTheFrictionlessBed) {
  const std::string job =
      "--sizes uniform:1,1.5 --unit mm --young 1e9 --state stressed --stress 1e5 --count 250 ";
  const auto at = [&](double relative) {
    return void_ratio_of(
        at_rest(fmt::format("{}--friction 0.5 --relative-density {}", job, relative)));
  };
  const double loosest = void_ratio_of(at_rest(job + "--friction 0.5"));
  const double densest = void_ratio_of(run(job).packing);
  EXPECT_EQ(at(0), loosest);
  EXPECT_NEAR(at(1), densest, 0.015);
  EXPECT_NEAR(at(0.5), (loosest + densest) / 2, 0.012);
  EXPECT_GT(loosest, densest + 0.1);
}

TEST_P(WithFriction, ADensityOutOfRangeIsRefusedWithARangeThatWorks) {
  const std::string job = sand + "--state stressed --stress 1e4 --count 200 --void-ratio ";
  for (const char* ratio : {"0.4", "0.95"}) {
    const std::string message = refusal(job + ratio);
    std::smatch range;
    ASSERT_TRUE(
        std::regex_search(message, range, std::regex("void ratios from ([0-9.]+) to ([0-9.]+)")))
        << message;
    const double inside = ratio[2] == '4' ? std::stod(range[1]) + 0.01 : std::stod(range[2]) - 0.01;
    EXPECT_NEAR(void_ratio_of(at_rest(job + fmt::to_string(inside))), inside, 0.002);
  }
}

TEST_P(WithFriction, EachAxisGetsItsStress) {
  at_rest(quartz + "--count 500 --stress 1e5 --cylinder 10,auto");
  at_rest(quartz + "--count 300 --stress 5e4,5e4,1e5 --void-ratio 0.62");
  at_rest(quartz + "--count 300 --stress 7e4,7e4,1e5 --cylinder 8,auto");
  at_rest(quartz + "--count 200 --stress 70,100 --dim 2");
  at_rest(sand + "--state stressed --young 1e9 --box 8,8,8 --stress 1e5,1e5,1.3e5");
  EXPECT_THAT(refusal(sand + "--state stressed --count 100 --stress 1e3,1e3,1e5"),
              testing::HasSubstr("differ so much"));
}

TEST_P(WithFriction, ASettledBedIsLooserAndMeetsAVoidRatio) {
  const std::string job =
      "--sizes uniform:1,1.5 --unit mm --state settled --count 400 --box 7,7,auto --periodic xy ";
  EXPECT_GT(void_ratio_of(at_rest(job + "--friction 0.5")), void_ratio_of(run(job).packing) + 0.08);
  const Packing packing = at_rest(job + "--friction 0.5 --void-ratio 0.73");
  EXPECT_NEAR(void_ratio_of(packing), 0.73, 0.002);
  double top = 0;
  for (const Grain& grain : packing.grains) top = std::max(top, grain.position.z + grain.radius);
  EXPECT_NEAR(packing.container.fill_height.value() - top, 0.375, 0.375 + 1e-9);
}

TEST_P(WithFriction, AShallowBedSinksEvenlyWithItsRelativeDensity) {
  const auto centre_at = [&](double relative) {
    const Packing packing = at_rest(fmt::format(
        "{}--state settled --count 300 --box 10,10,auto --relative-density {}", sand, relative));
    double moment = 0;
    for (const Grain& grain : packing.grains)
      moment += grain_volume(2 * grain.radius, 3) * grain.position.z;
    return moment / grains_volume(packing);
  };
  const double loosest = centre_at(0);
  EXPECT_NEAR((loosest - centre_at(0.6)) / (loosest - centre_at(1)), 0.6, 0.05);
}

/// Janssen's law gives the floor the weight of a column that is D / (4 mu K) high, however high the
/// bed is.
TEST_P(WithFriction, TheWallsOfASiloBearItsWeight) {
  std::vector<double> columns;
  for (const int count : {400, 800}) {
    const Packing packing =
        at_rest(fmt::format("{}--state settled --cylinder 6,auto --count {}", sand, count));
    const double weight = 2650 * 9.81 * 1e-9 * grains_volume(packing);
    EXPECT_NEAR(found.support / weight, 1, 0.01);
    columns.push_back((1 - found.frictional_support / weight) *
                      packing.container.fill_height.value());
  }
  // The beds are about 27 and 54 mm high. Spheres roll on a wall, so mu K is only 0.1 to 0.25.
  EXPECT_THAT(columns, testing::Each(testing::DoubleNear(10.5, 4.5)));
  EXPECT_NEAR(columns[1] / columns[0], 1.1, 0.3);
  at_rest(sand + "--state settled --cylinder 6,auto --count 400 --relative-density 0.8");
  EXPECT_GT(found.frictional_support, 0.4 * found.support);
  at_rest(sand + "--state settled --cylinder 6,auto --count 200 --wall-friction 0");
  EXPECT_EQ(found.frictional_support, 0);
}

TEST_P(WithFriction, TheWindUpGivesTheSameBalanceAndStress) {
  const Material material{.young = 7e10, .friction = 0.5, .wall_friction = 0.3};
  // The dense bed has more tangential forces than its grains have freedoms.
  for (const char* bed : {"--relative-density 1", "--box 8,8,auto --periodic x"}) {
    Packing packing = at_rest(quartz + "--count 250 --stress 1e5 --wall-friction 0.3 " + bed);
    const WindUp wind_up = fit_wind_up(packing, material);
    packing.tractions.clear();
    packing.tractions = tractions_after(wind_up, packing, material);
    const Equilibrium wound = equilibrium_of(packing, material);
    EXPECT_NEAR(wound.unbalanced, found.unbalanced, 1e-4) << bed;
    EXPECT_NEAR(wound.unbalanced_torque, found.unbalanced_torque, 1e-4) << bed;
    EXPECT_LT(norm(wound.stresses - found.stresses), 20) << bed;
  }
}

TEST_P(WithFriction, ASeedGivesTheSameBedOnAnyNumberOfThreads) {
  const std::string job = sand + "--state stressed --stress 1e5 --count 1100 --cylinder 12,auto";
  const Packing first = run(job).packing;
  const auto again =
      lm::make_executor(GetParam() == lm::Backend::serial ? lm::Backend::cpu : GetParam(), 3);
  const Packing second = run(job, *again).packing;
  EXPECT_TRUE(first.grains == second.grains);
  EXPECT_TRUE(first.tractions == second.tractions);
}

TEST(FrictionOptions, ThatMeanNothingAreRefused) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"--state stressed --stress 1e5 --void-ratio 0.7", "--friction above 0"},
           {"--state stressed --stress 1e5 --relative-density 0.5", "--friction above 0"},
           {"--state stressed --stress 1e5 --friction 0.5 --relative-density 70", "70% is 0.7"},
           {"--state stressed --stress 100,000", "one for each axis"},
           {"--state jammed --friction 0.5 --relative-density 0.5", "--relative-density"},
           {"--friction 30", "tangent"},
           {"--restitution 1.5", "at most 1"}}) {
    const std::string job = "--count 50 " + line;
    EXPECT_THAT(
        [&] {
          generate(read_job(flags(job), Feedback().warn), *lm::make_executor(lm::Backend::serial));
        },
        Refuses(cause))
        << job;
  }
}

}  // namespace
}  // namespace grainpack::test
