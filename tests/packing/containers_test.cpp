#include "dem/geometry/walls.hpp"
#include "dem/measure/statistics.hpp"
#include "tests/packing/packs.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack {
namespace {

using test::Station;

class Containers : public test::Packs {
 protected:
  /// Fills a mesh and checks every grain against every triangle.
  Packing fill(const test::Mesh& mesh, const std::string& options) {
    const auto path = scratch_.write("mesh.stl", test::ascii_stl(mesh));
    Packing packing = pack(fmt::format("--mesh {} {}", path.string(), options));
    for (const Grain& grain : packing.grains) {
      EXPECT_GE(test::brute_distance(mesh, grain.position), grain.radius);
    }
    EXPECT_EQ(measure(packing, exec()).max_overlap, 0);
    return packing;
  }

  test::Scratch scratch_;
};
RUN_ON_EVERY_BACKEND(Containers);

TEST_P(Containers, RoundOnesHoldTheirShareOfGrains) {
  const double cap = M_PI * 4 * 4 * (6 - 4.0 / 3);
  const double segment = 25 * std::acos(0.2) - std::sqrt(24);
  const std::vector<std::pair<std::string, double>> cases{
      {"--cylinder 8,10", M_PI * 160},
      {"--cylinder 8,10 --periodic z", M_PI * 160},
      {"--sphere 10", M_PI * 1000 / 6},
      {"--sphere 12 --fill-height 4", cap},
      {"--cylinder 10,12 --up y --fill-height 4", 12 * segment},
      {"--box 8,8,20 --fill-height 7", 448}};
  for (const auto& [container, volume] : cases) {
    EXPECT_NEAR(test::grains_volume(pack(container + " --solid-fraction 0.5")), volume / 2,
                M_PI / 12)
        << container;
  }
  const Packing disc = pack("--sphere 30 --dim 2 --sizes uniform:1,1.5 --solid-fraction 0.78");
  EXPECT_NEAR(test::grains_volume(disc), 0.78 * M_PI * 225, 1);
}

TEST_P(Containers, PorosityOscillatesNearACylindersWall) {
  const Packing packing = pack("--cylinder 10,30 --periodic z --solid-fraction 0.59");
  // The share of a cylindrical surface that lies in the voids, by the areas that grains cut out.
  const auto porosity = [&](double from_wall) {
    const double surface = 5 - from_wall;
    double cut = 0;
    for (const auto& [p, r] : packing.grains) {
      const double out = std::hypot(p.x, p.y);
      cut += M_PI * std::max(0.0, r * r - std::pow(out - surface, 2)) * std::sqrt(surface / out);
    }
    return 1 - cut / (2 * M_PI * surface * 30);
  };
  EXPECT_GT(porosity(0.02), 0.9);
  EXPECT_LT(porosity(0.5), 0.3);
  EXPECT_GT(porosity(0.95), 0.5);
  EXPECT_LT(porosity(1.4), 0.35);
  EXPECT_GT(porosity(1.8), 0.43);
}

TEST_P(Containers, AnOpenHopperWithAShaftHoldsAtEdgesAndCorners) {
  const std::vector<Station> wall{{2, 0}, {2, 2}, {6, 6}, {6, 12}};
  const test::Mesh shaft = test::box({-1, -1, 5}, {1, 1, 10});
  const Packing packing = fill(test::joined({test::revolved(wall, 12), shaft}),
                               "--sizes uniform:0.8,1.3 --solid-fraction 0.55");
  const std::vector<Station> closed{{0, 0}, {2, 0}, {2, 2}, {6, 6}, {6, 12}, {0, 12}};
  EXPECT_NEAR(test::grains_volume(packing), 0.55 * (test::revolved_volume(closed, 12) - 20), 1);
  for (const auto& [p, radius] : packing.grains) {
    ASSERT_TRUE(test::in_revolved(closed, 12, p));
    ASSERT_FALSE(std::abs(p.x) < 1 && std::abs(p.y) < 1 && 5 < p.z && p.z < 10);
  }
  EXPECT_THAT(warnings, testing::HasSubstr("capped 2 openings"));
}

TEST_P(Containers, AThickCupFarFromTheOriginIsFilledToItsHeight) {
  const std::vector<Station> cup{{0, 0}, {7, 0}, {7, 14}, {5, 14}, {5, 2}, {0, 2}};
  const Vec3 far{1e6, -2e6, 5e5};
  const Packing packing =
      fill(test::moved(test::revolved(cup, 16), far), "--fill-height 9 --solid-fraction 0.55");
  const std::vector<Station> filled{{0, 2}, {5, 2}, {5, 11}, {0, 11}};
  EXPECT_NEAR(test::grains_volume(packing), 0.55 * test::revolved_volume(filled, 16), 0.5);
  for (const Grain& grain : packing.grains)
    ASSERT_TRUE(test::in_revolved(filled, 16, grain.position - far));
}

TEST_P(Containers, PocketsBehindNarrowNecksAreNotOverfilled) {
  // Each pocket holds one grain, none passes a neck, and the random start puts two into some.
  std::vector<Station> outline{{0, 0}, {8, 0}, {8, 14}};
  for (int pocket = 0; pocket < 150; ++pocket) {
    const double z = 14 + 1.75 * pocket;
    outline.insert(outline.end(), {{0.1, z}, {0.1, z + 0.15}, {0.9, z + 0.15}, {0.9, z + 1.75}});
  }
  outline.push_back({0, outline.back().z});
  const auto path = scratch_.write("beads.obj", test::obj(test::revolved(outline, 8)));
  const Packing packing = pack("--solid-fraction 0.45 --mesh " + path.string());
  EXPECT_EQ(measure(packing, exec()).max_overlap, 0);
  EXPECT_GT(std::ranges::count_if(packing.grains, [](const Grain& g) { return g.position.z > 14; }),
            10);
}

TEST_P(Containers, AMeshInMillimetresComesOutInMetres) {
  const auto path = scratch_.write("box.obj", test::obj(test::box({}, {60, 70, 80})));
  const Packing packing =
      pack("--diameter 10mm --mesh-unit mm --solid-fraction 0.5 --mesh " + path.string());
  EXPECT_NEAR(packing.container.bounds.high.z, 0.08, 1e-15);
  EXPECT_EQ(packing.count(), std::lround(0.5 * 336 / (M_PI / 6)));
}

TEST_P(Containers, AMeshLeaksNothingWhenFarTooFull) {
  const auto path = scratch_.write("ball.stl", test::binary_stl(test::sphere(4, 10)));
  EXPECT_THROW(run("--solid-fraction 0.9 --mesh " + path.string()), Unreachable);
}

TEST_P(Containers, AGrainThatFitsOnlyTheBoundingBoxIsRefused) {
  const test::Mesh slanted = test::rotated(test::box({}, {20, 20, 0.8}), {1, 1, 0}, 0.6);
  const auto path = scratch_.write("slab.stl", test::binary_stl(slanted));
  EXPECT_THAT([&] { run("--count 3 --mesh " + path.string()); }, test::Refuses("fits nowhere"));
}

TEST(MeshContacts, AFlatWallIsOneContactAndACornerIsThree) {
  const Cavity cavity = find_cavity(test::box({}, {10, 10, 10}), {});
  const Walls walls{.mesh = view(cavity)};
  const auto distances = [&](Vec3 point) {
    std::vector<double> found;
    walls.for_each_near(point, 1, [&](const WallContact& wall) { found.push_back(wall.distance); });
    return found;
  };
  for (const double x : {4.9, 5.0, 5.2}) {
    EXPECT_THAT(distances({x, 5, 0.5}), testing::ElementsAre(testing::DoubleEq(0.5)));
  }
  EXPECT_THAT(distances({0.25, 0.5, 0.75}),
              testing::UnorderedPointwise(testing::DoubleNear(1e-12), {0.25, 0.5, 0.75}));
}

}  // namespace
}  // namespace grainpack
