// Each shape with the other options, drawn at random. Job k is the same in every run.
#include "tests/safety/memory_store.hpp"
#include "tests/safety/trials.hpp"
#include "tests/shapes/shaped_beds.hpp"
#include "tests/support/brute_forces.hpp"

namespace grainpack::test {
namespace {

std::string any_clump(Dice& dice, int dim, const Scratch& scratch) {
  if (dice.chance(0.3)) return fmt::format("dimer:{}", dice.between(1.02, 2));
  const int count = static_cast<int>(dice.between(2, 7));
  if (dice.chance(0.3)) return fmt::format("rod:{},{}", count, dice.between(0.2, 0.7));
  std::string text;
  Vec3 centre;
  for (int k = 0; k < count; ++k) {
    text += fmt::format("{},{},{},{}\n", centre.x, centre.y, centre.z, dice.between(0.5, 1));
    for (int axis = 0; axis < dim; ++axis) centre[axis] += dice.between(-0.57, 0.57);
  }
  return "clump:" + scratch.write("drawn.csv", text).string();
}

std::string any_convex(Dice& dice) {
  const double ratio = dice.magnitude(0.3, 3);
  return dice.one_of({fmt::format("ellipsoid:{},1,0.8", ratio),
                      fmt::format("capsule:{}", 1 + ratio), fmt::format("cylinder:{}", ratio),
                      "cube", "convex:@gem.obj"});
}

/// The container is about five of the largest grains wide.
std::string any_shaped_job(int seed, const Scratch& scratch) {
  Dice dice(seed);
  const bool is_convex = dice.chance(0.3);
  const int dim = !is_convex && dice.chance(0.25) ? 2 : 3;
  const std::string shape = is_convex ? any_convex(dice) : any_clump(dice, dim, scratch);
  const std::string state = !is_convex ? dice.one_of({"free", "jammed", "stressed", "settled"})
                            : shape.starts_with("ellipsoid") && dice.chance(0.5) ? "jammed"
                                                                                 : "free";
  std::string line =
      fmt::format("--seed {} --dim {} --unit mm --state {} --shape {} ", seed, dim, state, shape);
  line += fmt::format("--sizes loguniform:{},1 ", 1 / dice.magnitude(1.01, 2.5));
  const std::string sides = dim == 3 ? "4.5,5," : "9,";
  const std::string container = dice.one_of(
      {"--count 80 --box " + sides + "auto", "--count 80 --periodic x --box " + sides + "auto",
       dim == 3 ? "--count 80 --cylinder 4.5,auto" : "--count 60 --box 8,auto",
       fmt::format("--count 70 --sphere {}", dim == 3 ? 6 : 12),
       dim == 3 ? "--count 70 --mesh @flask.obj" : "--count 70 --box 9,12"});
  line += container;
  const bool is_fixed = !container.ends_with("auto");
  if (state == "free" && !is_fixed)
    line += fmt::format(" --porosity {}", dice.between(dim == 3 ? 0.52 : 0.35, 0.8));
  if (state == "free" && dice.chance(0.3)) line += " --gap 0.01";
  if (is_fixed && (state == "jammed" || state == "stressed")) line += " --allow-scale true";
  if (state == "stressed") line += dim == 3 ? " --stress 1e5" : " --stress 50";
  if (state != "stressed" && state != "settled") return line;
  line += fmt::format(" --young {}", dice.magnitude(1e8, 7e10));
  return line + fmt::format(" --friction {}", dice.chance(0.4) ? 0 : dice.between(0.1, 0.8));
}

class RandomShapes : public PacksShapes {
 protected:
  void check(const Job& job, const Packing& packing) {
    ASSERT_EQ(packing.body_count(), job.count);
    measure_and_check(packing, exec());
    const double least = traits(packing.state).bears_load ? -0.1 * packing.size_scale : job.gap;
    // Between corners, the brute force gives less than the distance.
    EXPECT_GE(least_body_gap(packing), packing.is_convex() ? least / 3 : least);
    EXPECT_GE(least_body_wall_gap(packing), packing.is_convex() ? least / 3 : least);
    if (!traits(packing.state).bears_load) return;
    const Equilibrium found = equilibrium_of(packing, job.material);
    EXPECT_LT(std::max(found.unbalanced, found.unbalanced_torque), 1.1e-3);
    EXPECT_LE(found.most_mobilized, 1);
    EXPECT_EQ(found.unsupported, 0);
    EXPECT_NEAR(job.stress.value_or(found.mean_stress) / found.mean_stress, 1, 2e-3);
  }

  void check_resumed(const Job& job, const Generated& whole) {
    Dice dice(static_cast<int>(job.seed));
    MemoryStore store;
    std::optional<Generated> pieced;
    while (!pieced)
      pieced = go_on(job, exec(), store,
                     static_cast<int>(dice.magnitude(1, whole.run.iterations() + 2)));
    EXPECT_TRUE(pieced->packing.bodies == whole.packing.bodies);
  }
};
INSTANTIATE_TEST_SUITE_P(, RandomShapes, testing::Values(lm::Backend::serial, lm::Backend::cuda),
                         [](const auto& test) { return std::string(lm::name(test.param)); });

TEST_P(RandomShapes, ArePacked) {
  const int first = trials("GRAINPACK_FIRST_JOB", 1);
  const int jobs = trials("GRAINPACK_SHAPED_JOBS", 20);
  int refused = 0;
  for (int seed = first; seed < first + jobs; ++seed) {
    const std::string line = files.with_paths(any_shaped_job(seed, files));
    std::cout << line << '\n' << std::flush;
    SCOPED_TRACE(line);
    try {
      const Job job = read_job(flags(line), Feedback().warn);
      const Generated generated = generate(job, exec(), {});
      check(job, generated.packing);
      if (seed % 3 == 0) check_resumed(job, generated);
    } catch (const Unreachable& error) {
      fmt::print("  refused: {}\n", error.what());
      ++refused;
    }
  }
  EXPECT_LE(refused, jobs / 50);
}

}  // namespace
}  // namespace grainpack::test
