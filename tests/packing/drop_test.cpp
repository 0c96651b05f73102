#include "dem/system/drop.hpp"

#include "tests/support/on_every_backend.hpp"

namespace grainpack {
namespace {

class Drop : public test::OnEveryBackend {};
RUN_ON_EVERY_BACKEND(Drop);

TEST_P(Drop, TellsAFallFromAStir) {
  const Container box{.bounds = {.high = {9, 9, 9}}};
  ParticleSystem system(exec(), box, std::vector(2, 0.5), 0, Seed{},
                        {.centres = {{2, 2, 3}, {6, 6, 0.501}}});
  system.place_next_class();
  const Vec3 gravity{0, 0, -1e-6};
  const Drops drops = drop_loose_grains(system, gravity);
  EXPECT_EQ(drops.moved, 2);
  EXPECT_EQ(drops.fallen, 1);
  for (const Grain& grain : system.to_host()) EXPECT_NEAR(grain.position.z, 0.5, 1e-4);
  EXPECT_EQ(drop_loose_grains(system, gravity).unsupported, 0);
}

TEST_P(Drop, DoesNotCountAFallThatIsTakenBack) {
  // The upper grain lands on the lower one, which only sinks into the floor.
  const Container slot{.bounds = {.high = {1.5, 1.001, 9}}};
  ParticleSystem system(exec(), slot, std::vector(2, 0.5), 0, Seed{},
                        {.centres = {{0.5, 0.5, 0.5000001}, {1, 0.5, 4}}});
  system.place_next_class();
  const Drops drops = drop_loose_grains(system, {0, 0, -1e-6});
  EXPECT_EQ(drops.moved, 2);
  EXPECT_EQ(drops.fallen, 0);
}

}  // namespace
}  // namespace grainpack
