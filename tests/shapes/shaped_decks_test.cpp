// Beds of clumps and of convex grains in the real LAMMPS, LIGGGHTS and YADE.
#include "tests/shapes/shaped_beds.hpp"
#include "tests/states/in_program.hpp"

namespace grainpack::test {
namespace {

class ShapesInProgram : public InProgram {
 protected:
  ShapesInProgram() { scratch.write("stone.csv", stone_template); }
};
INSTANTIATE_TEST_SUITE_P(, ShapesInProgram, testing::Values("lammps", "liggghts", "yade"),
                         [](const auto& test) { return test.param; });

TEST_P(ShapesInProgram, AStressedBedOfClumpsKeepsItsStress) {
  for (const std::string job :
       {"--shape dimer:1.4 --young 1e9", "--shape clump:stone.csv --friction 0.5 --young 7e10",
        "--shape rod:3,0.6 --friction 0.5 --young 1e9 --box 7,7,auto --periodic x"}) {
    const auto [least, most] =
        stress_kept("--state stressed --stress 1e5 --sizes uniform:1,2 --count 80 " + job, 1500);
    EXPECT_GT(least, 0.98) << job;
    EXPECT_LT(most, 1.02) << job;
  }
}

class ClumpsInLiggghts : public InProgram {};
INSTANTIATE_TEST_SUITE_P(, ClumpsInLiggghts, testing::Values("liggghts"),
                         [](const auto& test) { return test.param; });

/// Over 2,000 spheres with a wide range of sizes could ask for more room in the neighbour lists,
/// and LIGGGHTS would then drop the tangential forces.
TEST_P(ClumpsInLiggghts, KeepTheirFrictionWithManySmallSpheres) {
  std::string spheres = "0 0 0 1\n0 0 1 1\n";
  for (int k = 0; k < 40; ++k) spheres += fmt::format("0 0 {} 0.06\n", k / 40.0);
  scratch.write("seeded.csv", spheres);
  const auto [least, most] = stress_kept(
      "--state stressed --stress 1e5 --young 1e9 --friction 0.5 --count 50 --shape "
      "clump:seeded.csv",
      3000);
  EXPECT_GT(least, 0.995);
  EXPECT_LT(most, 1.005);
}

/// A known force and torque act on a lone clump for a moment.
TEST_P(ShapesInProgram, AClumpHasTheMassAndInertiaOfItsUnion) {
  constexpr double push = 1e-6;
  run("--shape clump:stone.csv --count 1 --box 9,9,9 --diameter 2 --gap 1 --gravity 0 -o bed.csv",
      is_yade() ? fmt::format(R"(sim.dt = 1e-5
sim.forces.setPermF(4, (0, {}, 0))
sim.run(10, True)
speeds = (part for k in range(5) for part in sim.bodies[k].state.vel)
print("vz", *speeds, file=open("speeds.dump", "w"), flush=True)
)",
                              push)
                : fmt::format(R"deck(group last id 5
unfix motion
fix push last addforce 0 {} 0
fix motion all {} molecule infile bed.{}.masses
timestep 1e-5
run 10
dump speeds all custom 1 speeds.dump vx vy vz
dump_modify speeds sort id first yes
run 0
)deck",
                              push, GetParam() == "lammps" ? "rigid/small" : "rigid", GetParam()));
  std::vector<Grain> spheres;
  for (const auto& row : table("bed.csv", "id,x,y,z,radius,body"))
    spheres.push_back({1e-3 * Vec3{row[1], row[2], row[3]}, 1e-3 * row[4]});
  const SampledSolid solid = sampled_union(spheres, 3, 100);
  const Vec3 speed{0, 1e-4 * push / (2650 * solid.volume), 0};
  // The inertia's inverse, by Cramer's rule.
  const Vec3 momentum = cross(spheres[4].position - solid.centroid, speed);
  const auto [a, b, c] = solid.inertia;
  const Vec3 spin =
      (1 / dot(a, cross(b, c))) *
      (momentum.x * cross(b, c) + momentum.y * cross(c, a) + momentum.z * cross(a, b));
  const std::string dump = scratch.read("speeds.dump");
  std::istringstream speeds(dump.substr(dump.rfind("vz") + 2));
  for (const Grain& sphere : spheres) {
    Vec3 seen;
    ASSERT_TRUE(speeds >> seen.x >> seen.y >> seen.z);
    EXPECT_LT(norm(seen - speed - cross(spin, sphere.position - solid.centroid)), 0.02 * speed.y);
  }
}

/// Two single spheres overlap, and must push each other apart.
TEST_P(ShapesInProgram, SingleSpheresAmongClumpsMoveByThemselves) {
  scratch.write("mixed.csv", "x,y,z,radius,body\n2,2,2,1,1\n3,2,2,1,1\n6,6,4,1,2\n6,6,5.99,1,3\n");
  ASSERT_TRUE(
      succeeds(fmt::format("grainpack convert mixed.csv bed.{} --decks --unit mm --box 9,9,9",
                           is_yade() ? "spheres" : "data")))
      << scratch.read("log");
  run_deck(is_yade() ? R"(sim.run(100, True)
spheres = [body for body in sim.bodies if isinstance(body.shape, wrapper.Sphere)]
print("vz", *(body.state.vel[2] for body in spheres), file=open("speeds.dump", "w"), flush=True)
)"
                     : R"(run 100
dump speeds all custom 1 speeds.dump vz
dump_modify speeds sort id first yes
run 0
)");
  const std::string dump = scratch.read("speeds.dump");
  std::istringstream speeds(dump.substr(dump.rfind("vz") + 2));
  std::array<double, 4> up{};
  ASSERT_TRUE(speeds >> up[0] >> up[1] >> up[2] >> up[3]);
  EXPECT_GT(up[3] - up[0], 0.01);
  EXPECT_NEAR(up[2] + up[3], 2 * up[0], 1e-5);
}

class ConvexInLammps : public InProgram {};
INSTANTIATE_TEST_SUITE_P(, ConvexInLammps, testing::Values("lammps"),
                         [](const auto& test) { return test.param; });

TEST_P(ConvexInLammps, EllipsoidsHaveTheirAxesAndMasses) {
  pack("--shape ellipsoid:4,2,1 --diameter 2 --count 20 --porosity 0.7 -o bed.data -o bed.csv");
  scratch.write("input", R"deck(atom_style ellipsoid
atom_modify map yes
read_data bed.data
compute e all property/atom mass shapex shapez quatw quatk
write_dump all custom none id
dump d all custom 1 seen id c_e[*]
dump_modify d sort id header no format float %.17g
run 0
)deck");
  ASSERT_TRUE(succeeds(program() + " -in input")) << scratch.read("log");
  scratch.write("seen.csv", "lammps\n" + scratch.read("seen"));
  const Table seen = table("seen.csv", "lammps");
  const Table written = table("bed.csv", "id,x,y,z,radius,qw,qx,qy,qz");
  ASSERT_EQ(seen.size(), 20);
  for (std::size_t k = 0; k < seen.size(); ++k) {
    EXPECT_NEAR(seen[k][1], 2650 * 4 * std::numbers::pi / 3, 1e-6);
    EXPECT_NEAR(seen[k][2] / seen[k][3], 4, 1e-12);
    EXPECT_NEAR(seen[k][4], written[k][5], 1e-12);
    EXPECT_NEAR(seen[k][5], written[k][8], 1e-12);
  }
  ASSERT_TRUE(succeeds("grainpack inspect bed.data --json seen.json"));
  EXPECT_EQ(json("seen.json")["max_overlap"], 0);
}

class ConvexInYade : public InProgram {};
INSTANTIATE_TEST_SUITE_P(, ConvexInYade, testing::Values("yade"),
                         [](const auto& test) { return test.param; });

TEST_P(ConvexInYade, CubesHaveTheirMassAndStartApart) {
  pack(
      "--shape cube --size-is width --diameter 2 --count 20 --porosity 0.5 --box 7,7,auto -o "
      "bed.polyhedra --decks");
  run_deck(R"(sim.step()
touching = sum(1 for contact in sim.interactions if contact.geom.penetrationVolume > 0)
mass = sum(body.state.mass for body in grains)
print("touching,mass", f"{touching},{mass}", sep="\n", file=open("seen.csv", "w"), flush=True)
)");
  const std::vector<double> seen = table("seen.csv", "touching,mass").at(0);
  EXPECT_EQ(seen[0], 0);
  EXPECT_THAT(scratch.read("log"), testing::Not(testing::HasSubstr("WARNING")));
  EXPECT_NEAR(seen[1], 20 * 2650 * 8e-9, 1e-9);
}

}  // namespace
}  // namespace grainpack::test
