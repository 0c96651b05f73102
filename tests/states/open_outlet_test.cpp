// The caps of a mesh's openings, apart from its walls.
#include "dem/files/mesh_file.hpp"
#include "tests/states/in_program.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

/// A funnel with four sides that is open at both ends, where its areas are 18 and 50.
std::string funnel_obj() { return obj(revolved({{3, 0}, {5, 6}}, 4)); }
const std::string funnel_job = "--mesh funnel.obj --count 40 --young 1e6 --gravity 2000 ";

double stl_area(const std::filesystem::path& file) {
  double area = 0;
  for (const auto& [a, b, c] : read_mesh(file)) area += norm(cross(b - a, c - a)) / 2;
  return area;
}

using MeshCaps = PackedFiles;

TEST_F(MeshCaps, AreWrittenApartAlsoFromAStoredBed) {
  scratch.write("funnel.obj", funnel_obj());
  pack(funnel_job + "-o bed.vtp -o bed.vtk -o bed.vtu");
  for (const char* file : {"bed.vtp", "bed.vtk", "bed.vtu"}) {
    ASSERT_TRUE(succeeds(fmt::format("grainpack convert {} a.data --decks --surface s.stl", file)));
    const std::string surface = scratch.read("s.stl");
    const auto area_of = [&](const std::string& solid) {
      const std::size_t start = surface.find("solid " + solid);
      const std::size_t end = surface.find('\n', surface.find("endsolid " + solid)) + 1;
      return stl_area(scratch.write("part.stl", surface.substr(start, end - start)));
    };
    // Four trapezoids, whose parallel sides are 4 root 2 long on average, and root 38 apart.
    const double sides = 16 * std::sqrt(76.0);
    EXPECT_NEAR(area_of("wall"), sides, 1e-9);
    EXPECT_NEAR(area_of("outlet"), 50, 1e-9);
    EXPECT_NEAR(area_of("inlet"), 18, 1e-9);
    EXPECT_NEAR(1e6 * stl_area(scratch / "a.liggghts.walls.stl"), sides, 1e-9);
    EXPECT_NEAR(1e6 * stl_area(scratch / "a.liggghts.caps.stl"), 68, 1e-9);
    EXPECT_NEAR(1e6 * stl_area(scratch / "a.liggghts.stl"), sides + 68, 1e-9);
  }
}

class Outlet : public InProgram {
 protected:
  /// After they have had the time to fall through the funnel.
  double grains_inside() {
    run_deck(is_yade() ? R"(sim.run(3000, True)
inside = sum(sim.bodies[k].state.pos[2] > 0 for k in range(40))
print("inside", inside, sep="\n", file=open("left.csv", "w"), flush=True)
)"
                       : R"(run 3000
variable inside equal count(all)
print "inside" file left.csv
print "${inside}" append left.csv
)");
    return table("left.csv", "inside").at(0).at(0);
  }
};

TEST_P(Outlet, HoldsTheGrainsUntilItIsOpened) {
  scratch.write("funnel.obj", funnel_obj());
  pack(funnel_job + "-o bed.spheres -o bed.data --decks");
  EXPECT_EQ(grains_inside(), 40);
  ASSERT_TRUE(succeeds(
      R"(sed -i -E 's/^OPEN_CAPS = False/OPEN_CAPS = True/; s/^# ((un)?fix )/\1/' bed.yade.py bed.liggghts.in)"));
  EXPECT_EQ(grains_inside(), 0);
}

INSTANTIATE_TEST_SUITE_P(, Outlet, testing::Values("liggghts", "yade"),
                         [](const auto& run) { return run.param; });

}  // namespace
}  // namespace grainpack::test
