// Beds that are moved by --origin, tiled or cut.
#include <set>

#include "dem/io/load.hpp"
#include "tests/states/in_program.hpp"
#include "tests/support/brute_bodies.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/brute_forces.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

using testing::HasSubstr;

class PlacedBeds : public PackedFiles {
 protected:
  PackingReport reread(const char* file, const std::string& options = "") const {
    return load(find_format(scratch / file, Access::read), flags(options), [](const auto&) {});
  }

  PackingReport made(const std::string& job) {
    pack(job + " -o bed.vtp");
    return reread("bed.vtp");
  }

  /// Through a file, as a user gets it.
  PackingReport converted(const std::string& options) const {
    EXPECT_TRUE(succeeds("grainpack convert bed.vtp new.vtp " + options)) << scratch.read("log");
    return reread("new.vtp");
  }

  std::string refusal(const std::string& command) const {
    EXPECT_TRUE(succeeds(fmt::format("(grainpack {}; test $? = 2)", command))) << command;
    return scratch.read("log");
  }
};

std::set<std::uint64_t> body_ids(const Packing& packing) {
  std::set<std::uint64_t> ids;
  for (const Body& body : packing.bodies) ids.insert(body.id);
  return packing.bodies.empty() ? std::set(packing.ids.begin(), packing.ids.end()) : ids;
}

TEST_F(PlacedBeds, AnOriginMovesTheBedAndKeepsItsGrainsApart) {
  for (const char* job :
       {"--count 200", "--cylinder 5,auto --count 100", "--sphere 6 --porosity 0.5",
        "--box 5,5,auto --periodic xy --count 100 --porosity 0.42"}) {
    const Domain home = made(job).packing.container.bounds;
    const Packing far = made(std::string(job) + " --origin=-3e8,2m,7").packing;
    EXPECT_EQ(far.container.bounds.low, (home.low + Vec3{-3e8, 2000, 7})) << job;
    EXPECT_GE(least_grain_gap(far), 0) << job;
    EXPECT_GE(least_wall_gap(far), 0) << job;
  }
  const Packing dimers =
      made("--shape dimer:1.5 --box 9,auto --periodic x --count 50 --origin 1e5,3").packing;
  EXPECT_EQ(dimers.container.bounds.low, (Vec3{1e5, 3, 0}));
  EXPECT_GE(least_body_gap(dimers), 0);
  EXPECT_GE(least_body_wall_gap(dimers), 0);
}

TEST_F(PlacedBeds, AMovedBedKeepsItsBalance) {
  const PackingReport bed = made(
      "--state settled --friction 0.4 --cylinder 5,auto --count 100 --origin 1e4,-20,-500 --series "
      "s.pvd");
  EXPECT_EQ(bed.packing.container.bounds.low.z, -500);
  EXPECT_LT(equilibrium_of(bed.packing, bed.material).unbalanced, 1e-2);
  ASSERT_TRUE(succeeds("cp \"$(find . -mindepth 2 -name '*.vtp' | sort | head -n 1)\" frame.vtp"));
  EXPECT_NEAR(reread("frame.vtp").packing.grains[0].position.x, 1e4, 2.5);
}

TEST_F(PlacedBeds, AnOriginThatCannotServeIsRefused) {
  scratch.write("bin.obj", obj(box({}, {5, 5, 5})));
  const std::string job = "pack -o x.vtp --count 50 ";
  EXPECT_THAT(refusal(job + "--origin 1,2"), HasSubstr("X,Y,Z"));
  EXPECT_THAT(refusal(job + "--origin 0,0,2e10"), HasSubstr("from the origin"));
  EXPECT_THAT(refusal(job + "--origin 0,0,2e7 --state stressed --stress 1e3"),
              HasSubstr("lost in rounding"));
  EXPECT_THAT(refusal(job + "--origin 1,2,3 --mesh bin.obj"), HasSubstr("a mesh stays"));
}

TEST_F(PlacedBeds, TilesRepeatTheGrainsAndNumberThemOn) {
  const Packing cell = made("--sizes uniform:1,2 --count 60 --origin=-3,0,1").packing;
  const Packing whole = converted("--tile 3,1,2").packing;
  const Vec3 period = cell.container.bounds.extent();
  ASSERT_EQ(whole.count(), 360);
  EXPECT_EQ(whole.state, State::jammed);
  EXPECT_LT(norm(whole.container.bounds.extent() - Vec3{3 * period.x, period.y, 2 * period.z}),
            1e-13);
  for (int row = 0; row < 360; ++row) {
    const int column = row / 60 % 3;
    const int level = row / 180;
    const Vec3 shift{column * period.x, 0, level * period.z};
    EXPECT_EQ(whole.grains[row].position, cell.grains[row % 60].position + shift);
    EXPECT_EQ(whole.ids[row], row + 1);
  }
  EXPECT_GE(least_grain_gap(whole), 0);
  EXPECT_THAT(scratch.read("log"), HasSubstr("Read 60 grains, and made 360"));
}

TEST_F(PlacedBeds, TilesKeepTheirBodiesWholeAndApart) {
  for (const auto& [job, copies] : {std::pair("--shape rod:3 --count 40", "2,3,1"),
                                    {"--shape dimer:1.6 --dim 2 --count 40", "3,2"},
                                    {"--shape cylinder:2 --count 40 --porosity 0.55", "1,2,3"}}) {
    made(job);
    const Packing whole = converted(std::string("--tile ") + copies).packing;
    EXPECT_EQ(body_ids(whole).size(), 240) << job;
    EXPECT_GE(least_body_gap(whole), 0) << job;
  }
}

TEST_F(PlacedBeds, TilesKeepTheirTangentialForces) {
  for (const auto& [job, copies] :
       {std::pair("--state stressed --stress 1e5 --count 60", "3,2,2"),
        {"--state stressed --stress 1e5 --count 40 --shape dimer:1.8", "3,1,2"},
        {"--state settled --box 4,4,auto --periodic xy --count 60", "3,2,1"}}) {
    const PackingReport cell = made(std::string("--friction 0.5 ") + job);
    const PackingReport whole = converted(std::string("--tile ") + copies);
    const Equilibrium before = equilibrium_of(cell.packing, cell.material);
    const Equilibrium after = equilibrium_of(whole.packing, whole.material);
    EXPECT_GT(after.most_mobilized, 0.5) << job;
    EXPECT_NEAR(after.unbalanced, before.unbalanced, 1e-6) << job;
    EXPECT_NEAR(after.unbalanced_torque, before.unbalanced_torque, 1e-6) << job;
    EXPECT_NEAR(after.mean_stress, before.mean_stress, 1e-6 * before.mean_stress) << job;
  }
}

TEST_F(PlacedBeds, TypesAndDensitiesFollowTheirGrains) {
  scratch.write("a.csv", "id,x,y,z,radius,species,density\n7,1,1,1,1,3,7800\n4,3,1,1,0.5,1,2500\n");
  ASSERT_TRUE(
      succeeds("grainpack convert a.csv b.csv --box 4,2,2 --periodic x --tile 2,1,1 >log 2>&1 && "
               "grainpack convert b.csv c.csv --cut --box 4,2,2 --origin 2,0,0"));
  EXPECT_EQ(scratch.read("c.csv"),
            "id,x,y,z,radius,species,density\n4,3,1,1,0.5,1,2500\n11,5,1,1,1,3,7800\n");
}

TEST_F(PlacedBeds, ACutKeepsJustTheGrainsInside) {
  const Packing bed = made("--sizes uniform:1,2 --count 400").packing;
  scratch.write("bin.obj", obj(box({1, 2, 3}, {8, 9, 10})));
  const auto in_box = [](Vec3 p) {
    return 3.5 - std::max({std::abs(p.x - 4.5), std::abs(p.y - 5.5), std::abs(p.z - 6.5)});
  };
  const std::vector<std::pair<std::string, std::function<double(Vec3)>>> depths{
      {"--box 7,7,7 --origin 1,2,3", in_box},
      {"--mesh bin.obj", in_box},
      {"--sphere 9 --origin 5,5,5", [](Vec3 p) { return 4.5 - norm(p - Vec3{5, 5, 5}); }},
      {"--cylinder 8,9 --origin 5,5,0 --fill-height 7",
       [](Vec3 p) { return std::min({4 - std::hypot(p.x - 5, p.y - 5), p.z, 7 - p.z}); }}};
  for (const auto& [container, depth] : depths) {
    const Packing core = converted("--cut " + container).packing;
    Packing inside;
    for (Index i = 0; i < bed.count(); ++i) {
      if (depth(bed.grains[i].position) < bed.grains[i].radius) continue;
      inside.grains.push_back(bed.grains[i]);
      inside.ids.push_back(bed.ids[i]);
    }
    EXPECT_GT(core.count(), 30);
    EXPECT_EQ(core.grains, inside.grains) << container;
    EXPECT_EQ(core.ids, inside.ids) << container;
    EXPECT_EQ(core.state, State::free);
    EXPECT_THAT(scratch.read("log"), HasSubstr("no longer jammed"));
    EXPECT_THAT(scratch.read("log"), testing::Not(HasSubstr("stays empty")));
  }
}

TEST_F(PlacedBeds, ACutKeepsOrDropsWholeBodies) {
  for (const char* shape : {"rod:3", "cylinder:2", "cube"}) {
    Packing bed =
        made(fmt::format("--shape {} --box 6,6,6 --periodic xyz --count 140", shape)).packing;
    // The faces of the cell become walls, but for those across y.
    const Packing core = converted("--cut --box 6,6,4.5 --periodic y --origin 0,2,0").packing;
    std::set<std::uint64_t> inside;
    for (Index b = 0; b < bed.body_count(); ++b) {
      Packing alone{.container = {.bounds = {.low = {0, -9, 0}, .high = {6, 19, 4.5}}},
                    .shapes = bed.shapes,
                    .bodies = {bed.bodies[b]}};
      alone.grains = bed.has_clumps() ? spheres_of(bed, b) : std::vector{bed.grains[b]};
      alone.body_of.resize(alone.grains.size());
      if (least_body_wall_gap(alone) >= 0) inside.insert(bed.bodies[b].id);
    }
    EXPECT_GT(inside.size(), 30) << shape;
    EXPECT_EQ(body_ids(core), inside) << shape;
    EXPECT_GE(least_body_gap(core), 0) << shape;
  }
}

TEST_F(PlacedBeds, ACutOfASettledBedKeepsItsFloorAndWarnsOfItsOverlaps) {
  const Packing bed =
      made("--state settled --young 1e4 --box 5,5,auto --periodic xy --count 100").packing;
  const Packing lower = converted("--cut --box 5,5,2.5 --periodic xy -o new.data --decks").packing;
  EXPECT_LT(least_wall_gap(lower), 0);
  EXPECT_EQ(lower.count(), std::ranges::count_if(bed.grains, [](const Grain& grain) {
              return grain.position.z <= 2;
            }));
  EXPECT_THAT(scratch.read("log"), HasSubstr("no longer settled"));
  EXPECT_THAT(scratch.read("log"), HasSubstr("may fly apart"));
}

TEST_F(PlacedBeds, ACutLetsAnotherProgramsGrainsDentAWallAsTheyDentEachOther) {
  // The first two overlap by 0.002, and the others reach through the floor by more.
  const std::string kept = "id,x,y,z,radius\n1,1,1,0.499,0.5\n2,1,1,1.497,0.5\n";
  scratch.write("a.csv", kept + "3,3,1,0.49,0.5\n4,5,1,0.1,0.5\n");
  ASSERT_TRUE(succeeds("grainpack convert a.csv b.csv --cut --box 6,2,2"));
  EXPECT_EQ(scratch.read("b.csv"), kept);
  // An overlap that is far too deep for a load excuses little.
  scratch.write("a.csv", kept + "3,5,1,0.9,0.5\n4,5,1,0.4,0.5\n");
  ASSERT_TRUE(succeeds("grainpack convert a.csv b.csv --cut --box 6,2,2"));
  EXPECT_EQ(scratch.read("b.csv"), kept + "3,5,1,0.9,0.5\n");
}

TEST_F(PlacedBeds, ACutThatTakesNothingAwayKeepsTheState) {
  const Packing bed = made("--state settled --friction 0.5 --box 4,4,auto --count 50").packing;
  const Packing taller = converted("--cut --box 4,4,20").packing;
  EXPECT_EQ(taller.state, State::settled);
  EXPECT_EQ(taller.tractions, bed.tractions);
  const Packing wider = converted("--cut --box 5,4,20").packing;
  EXPECT_EQ(wider.count(), 50);
  EXPECT_EQ(wider.state, State::free);
}

TEST_F(PlacedBeds, ACutOfAHopperLooksOnlyAtItsFilledPart) {
  made("--box 8,8,8 --periodic xyz --porosity 0.45 --origin=-4,-4,0");
  scratch.write("hopper.obj", obj(revolved({{1, 0}, {11, 20}}, 8)));
  converted("--cut --mesh hopper.obj --fill-height 5");
  EXPECT_THAT(scratch.read("log"), testing::Not(HasSubstr("stays empty")));
  converted("--cut --mesh hopper.obj --fill-height 8.5");
  EXPECT_THAT(scratch.read("log"), HasSubstr("stays empty"));
}

TEST_F(PlacedBeds, ACutFollowsTheTilesAndWarnsWhereItOverhangs) {
  made("--box 5,5,5 --periodic xyz --porosity 0.45");
  const Index quarter = converted("--cut --cylinder 9,5").packing.count();
  EXPECT_THAT(scratch.read("log"), HasSubstr("a part of it stays empty"));
  const PackingReport whole = converted("--tile 2,2,1 --cut --cylinder 9,5 --origin 5,5,0");
  EXPECT_GT(whole.packing.count(), 3 * quarter);
  EXPECT_GE(least_grain_gap(whole.packing), 0);
  EXPECT_GE(least_wall_gap(whole.packing), 0);
  EXPECT_THAT(whole.recipe.options, testing::IsEmpty());
}

TEST_F(PlacedBeds, TilesAndCutsThatMakeNoSenseAreRefused) {
  pack("--box 5,5,5 --periodic xy --porosity 0.5 -o bed.vtp -o bed.csv");
  scratch.write("ids.csv", "id,x,y,z,radius\n1,1,1,1,1\n18446744073709551610,3,1,1,1\n");
  for (const auto& [options, cause] :
       {std::pair("bed.vtp --tile 2,2,2", "has walls across z"),
        {"bed.vtp --tile 1,1,2 --periodic xyz", "made with walls across z"},
        {"bed.vtp --tile 2,1,1 --box 10,5,5 --periodic xy", "add --cut"},
        {"bed.vtp --tile 2,2", "NX,NY,NZ"},
        {"bed.vtp --tile 2,0,1", "whole number"},
        {"bed.vtp --tile 1e5,1e5,1", "the limit is"},
        {"bed.csv --tile 2,2,1", "holds no container"},
        {"ids.csv --tile 2,1,1 --box 4,2,2 --periodic x", "64 bits"},
        {"bed.vtp --cut", "needs the container"},
        {"bed.vtp --cut --box 3,3", "the box has 2 lengths"},
        {"bed.vtp --cut --box 3,3,auto", "has no auto"},
        {"bed.vtp --cut --box 3,3,3 --origin 9,0,0", "no grain of bed.vtp"},
        {"bed.vtp --cut --box 3,5,3 --periodic xy", "keep its period of 5"},
        {"bed.vtp --cut --box 5,5,5 --periodic z", "periodic along z"},
        {"bed.csv --cut --box 5,5,3 --periodic xy", "first convert it"},
        {"bed.csv --cut --box 5,5,3 --tile 2,2,1", "first convert it"}}) {
    EXPECT_THAT(refusal(fmt::format("convert {} new.vtp", options)), HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(scratch / "new.vtp"));
  ASSERT_TRUE(
      succeeds("grainpack convert bed.csv new.vtp --tile 2,1,1 --box 10,5,5 --periodic xy"));
  EXPECT_THAT(scratch.read("log"), HasSubstr("the grains take up only"));
}

}  // namespace
}  // namespace grainpack::test
