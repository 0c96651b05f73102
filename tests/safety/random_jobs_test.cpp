// A job that can be done ends in a valid packing, and any other in that or a clear refusal. Job k
// is the same in every run.
#include <fmt/format.h>

#include "dem/mesh/cavity.hpp"
#include "dem/options/read_job.hpp"
#include "dem/report/summary.hpp"
#include "tests/safety/feasible_job.hpp"
#include "tests/safety/memory_store.hpp"
#include "tests/safety/trials.hpp"
#include "tests/safety/wild_job.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/brute_forces.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/on_every_backend.hpp"

namespace grainpack::test {
namespace {

/// Whether a ray from the point meets the closed mesh an odd number of times.
bool enclosed_by(const Mesh& mesh, Vec3 point) {
  const Vec3 ray{0.31, 0.57, 0.76};
  return std::ranges::count_if(mesh,
                               [&](const Triangle& wall) {
                                 const Vec3 a = wall.a - point;
                                 const Vec3 b = wall.b - point;
                                 const Vec3 c = wall.c - point;
                                 const bool facing = dot(a, cross(b, c)) > 0;
                                 return (dot(ray, cross(a, b)) > 0) == facing &&
                                        (dot(ray, cross(b, c)) > 0) == facing &&
                                        (dot(ray, cross(c, a)) > 0) == facing;
                               }) %
             2 ==
         1;
}

void check_places(const Job& job, const Packing& packing) {
  const double largest = 2 * std::ranges::max(packing.grains, {}, &Grain::radius).radius;
  // The hardest load that is drawn presses grains in by about a tenth.
  const double least = traits(packing.state).bears_load ? -0.25 * largest : job.gap;
  EXPECT_GE(least_grain_gap(packing), least);
  EXPECT_GE(least_wall_gap(packing), least);
  if (job.container.kind->name != "mesh") return;
  const Mesh walls = filled_to(job.container, std::nullopt).cavity->walls;
  for (const Grain& grain : packing.grains) {
    EXPECT_TRUE(enclosed_by(walls, grain.position));
    EXPECT_GE(brute_distance(walls, grain.position) - grain.radius, least);
  }
}

void check_sizes_and_amount(const Job& job, const Packing& packing) {
  if (job.count) {
    ASSERT_EQ(packing.count(), *job.count);
  }
  if (!job.allow_scale) {
    EXPECT_NEAR(packing.size_scale, 1,
                job.count && !(packing.has_friction && job.stress) ? 0 : 0.005);
  }
  const std::vector<double> asked =
      job.diameters.empty() ? job.sizes.diameters(packing.count()) : job.diameters;
  for (Index i = 0; i < packing.count(); ++i) {
    const double diameter = 2 * packing.grains[i].radius;
    if (packing.state == State::filled) {
      ASSERT_THAT(diameter, testing::AllOf(testing::Ge(job.sizes.smallest()),
                                           testing::Le(job.sizes.largest())));
    } else {
      ASSERT_NEAR(diameter / asked[i], packing.size_scale, 1e-12 * packing.size_scale);
    }
  }
  if (!job.solid_fraction) return;
  const double volume = packing.container.volume();
  const double one_grain =
      job.count ? 0 : grain_volume(job.sizes.largest(), job.container.dim()) / volume;
  EXPECT_NEAR(grains_volume(packing) / volume, *job.solid_fraction, one_grain + 1e-9);
}

void check_forces(const Job& job, const Packing& packing) {
  if (traits(packing.state).bears_load) {
    const Equilibrium found = equilibrium_of(packing, job.material);
    // The contacts with a mesh are counted a little otherwise here.
    EXPECT_LT(found.unbalanced, 1.1e-3);
    EXPECT_LT(found.unbalanced_torque, 1.1e-3);
    EXPECT_LE(found.most_mobilized, 1);
    EXPECT_EQ(found.unsupported, 0);
    if (job.stress) {
      EXPECT_NEAR(found.mean_stress / *job.stress, 1, 2e-3);
    }
  } else if (traits(packing.state).is_compressed) {
    EXPECT_GT(share_in_contact(packing, 1e-3), 0.25);
  }
}

void check_summary(const Job& job, const Generated& generated, lm::Executor& exec) {
  PackingReport report{.packing = generated.packing, .material = job.material};
  report.statistics = measure_and_check(report.packing, exec, default_contact_gap);
  if (traits(report.packing.state).bears_load) {
    report.mechanics = measure_mechanics(report.packing, job.material, 1);
  }
  if (traits(report.packing.state).is_compressed) {
    EXPECT_LT(report.statistics.rattler_fraction, 1);
  }
  report.run = generated.run;
  // JSON has null for a NaN.
  EXPECT_THAT(summary_json(report, 1), testing::Not(testing::HasSubstr("null")));
}

void check_resumed(const Job& job, const Generated& whole, lm::Executor& exec) {
  Dice dice(static_cast<int>(job.seed));
  MemoryStore store;
  std::optional<Generated> pieced;
  while (!pieced) {
    pieced =
        go_on(job, exec, store, static_cast<int>(dice.magnitude(1, whole.run.iterations() + 2)));
  }
  EXPECT_TRUE(pieced->packing.grains == whole.packing.grains);
  EXPECT_TRUE(pieced->packing.tractions == whole.packing.tractions);
}

/// True if a packing was made. The job is printed at once, so that a crash or a hang shows it.
bool try_job(const std::string& line, lm::Executor& exec) {
  std::cout << line << '\n' << std::flush;
  SCOPED_TRACE(line);
  const auto check_refusal = [](const std::exception& error) {
    fmt::print("  refused: {}\n", error.what());
    EXPECT_THAT(error.what(), testing::Not(testing::ContainsRegex("[ -](nan|inf)([ ,;%]|$)")));
    return false;
  };
  Job job;
  Generated generated;
  try {
    job = read_job(flags(line), Feedback().warn);
    generated = generate(job, exec, {});
  } catch (const InputError& error) {
    return check_refusal(error);
  } catch (const Unreachable& error) {
    return check_refusal(error);
  }
  for (const Grain& grain : generated.packing.grains) {
    EXPECT_TRUE(std::isfinite(norm(grain.position)) && grain.radius > 0);
  }
  check_places(job, generated.packing);
  check_sizes_and_amount(job, generated.packing);
  check_forces(job, generated.packing);
  check_summary(job, generated, exec);
  if (job.seed % 3 == 0) check_resumed(job, generated, exec);
  return true;
}

/// Runs jobs from the first seed on, and returns how many were packed.
int try_jobs(int jobs, lm::Executor& exec,
             const std::function<std::string(int, const Scratch&)>& draw) {
  const int first = trials("GRAINPACK_FIRST_JOB", 1);
  int packed = 0;
  for (int seed = first; seed < first + jobs; ++seed) {
    const Scratch scratch;
    try {
      packed += try_job(draw(seed, scratch), exec) ? 1 : 0;
    } catch (const Unreachable& error) {
      fmt::print("  refused: the witness of job {}: {}\n", seed, error.what());
    }
  }
  fmt::print("{} of {} jobs were packed\n", packed, jobs);
  return packed;
}

class RandomJobs : public OnEveryBackend {};
// Threads give the serial back end's bytes.
INSTANTIATE_TEST_SUITE_P(, RandomJobs, testing::Values(lm::Backend::serial, lm::Backend::cuda),
                         [](const auto& test) { return std::string(lm::name(test.param)); });

TEST_P(RandomJobs, ThatCanBeDoneArePacked) {
  const int jobs = trials("GRAINPACK_JOBS", 50);
  const int packed = try_jobs(jobs, exec(), [&](int seed, const Scratch& scratch) {
    return feasible_job(seed, scratch, exec());
  });
  EXPECT_LE(jobs - packed, jobs / 200);
}

TEST_P(RandomJobs, WithFrictionArePacked) {
  const int jobs = trials("GRAINPACK_FRICTIONAL_JOBS", 7);
  const int packed = try_jobs(jobs, exec(), [&](int seed, const Scratch& scratch) {
    return frictional_job(seed, scratch, exec());
  });
  EXPECT_LE(jobs - packed, jobs / 100);
}

TEST_P(RandomJobs, OfAnyKindEndInAValidPackingOrAClearRefusal) {
  const int jobs = trials("GRAINPACK_JOBS", 50);
  EXPECT_GT(try_jobs(jobs, exec(), wild_job), jobs / 3);
}

}  // namespace
}  // namespace grainpack::test
