// A shape's moments, and the distance between two convex bodies, against independent answers.
#include "dem/job/bodies.hpp"
#include "dem/options/read_shape.hpp"
#include "dem/shape/convex_distance.hpp"
#include "dem/shape/convex_sight.hpp"
#include "dem/shape/moments.hpp"
#include "tests/safety/trials.hpp"
#include "tests/shapes/shaped_beds.hpp"

namespace grainpack::test {
namespace {

Vec3 any_vector(Dice& dice, double size) {
  return size * Vec3{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)};
}

Quaternion any_turn(Dice& dice) {
  return unit_quaternion({dice.between(-1, 1), any_vector(dice, 1)});
}

class Shapes : public testing::Test {
 protected:
  SharedShape shape(const std::string& name, int dim = 3) const {
    return read_shape(flags(files.with_paths("--shape " + name)), dim);
  }

  const std::vector<std::string> convex_names{"ellipsoid:3,1,0.6", "capsule:2.5", "cylinder:0.4",
                                              "cube", "convex:@gem.obj"};
  ShapeFiles files;
};

TEST_F(Shapes, ADimerHasTheVolumeOfTwoSpheresLessTheirLens) {
  const SharedShape dimer = shape("dimer:1.4");
  const double radius = std::cbrt(1 / (1 + 1.5 * 0.4 - 0.4 * 0.4 * 0.4 / 2));
  EXPECT_NEAR(dimer->spheres[0].radius, radius, 1e-12);
  EXPECT_NEAR(dimer->spheres[1].position.z, 0.4 * radius, 1e-12);
  EXPECT_NEAR(dimer->width(), 2 * radius, 1e-12);
  // Two spheres that only touch, by the parallel axes.
  const SharedShape pair = shape("rod:2");
  EXPECT_NEAR(pair->gyration.z, 0.4 * std::cbrt(0.25), 1e-12);
  EXPECT_NEAR(pair->gyration.x, 1.4 * std::cbrt(0.25), 1e-12);
}

TEST_F(Shapes, AUnionHasTheMomentsThatAGridGives) {
  Dice dice(1);
  for (int trial = 0; trial < 8; ++trial) {
    const int dim = 2 + trial % 2;
    std::vector<Grain> spheres;
    for (int k = 0; k <= 3 * trial; ++k) {
      spheres.push_back({any_vector(dice, 1), dice.between(0.2, 1)});
      if (dim == 2) spheres.back().position.z = 0;
    }
    // A sphere that is there twice counts once.
    spheres.push_back(spheres.front());
    const Moments found = moments_of_union(spheres, dim);
    const SampledSolid sampled = sampled_union(spheres, dim, dim == 3 ? 90 : 700);
    EXPECT_NEAR(found.volume / sampled.volume, 1, 1e-3) << trial;
    EXPECT_LT(norm(found.centroid() - sampled.centroid), 1e-3) << trial;
    for (int row = 0; row < 3; ++row)
      EXPECT_LT(norm(found.inertia()[row] - sampled.inertia[row]), 1e-3) << trial;
  }
}

TEST_F(Shapes, ABodyHasTheMassAndInertiaOfItsSpheresUnion) {
  Dice dice(2);
  Packing packing{.shapes = {shape("clump:@stone.csv")},
                  .bodies = {{{any_vector(dice, 5), 0.7}, any_turn(dice)}}};
  set_rows(packing);
  const SampledSolid sampled = sampled_union(packing.grains, 3, 100);
  const double mass = mass_of(packing, packing.bodies[0], 2000);
  EXPECT_NEAR(mass / sampled.volume, 2000, 2);
  EXPECT_LT(norm(sampled.centroid - packing.bodies[0].position), 5e-4);
  const Tensor inertia = inertia_of(packing, packing.bodies[0], 2000);
  const std::vector<double> shares = mass_shares(*packing.shapes[0]);
  Vec3 centroid;
  for (std::size_t k = 0; k < shares.size(); ++k)
    centroid = centroid + shares[k] * packing.grains[k].position;
  EXPECT_LT(norm(centroid - packing.bodies[0].position), 1e-10);
  for (int row = 0; row < 3; ++row)
    EXPECT_LT(norm((1 / mass) * inertia[row] - sampled.inertia[row]), 3e-4);
}

TEST_F(Shapes, AConvexShapeHasTheVolumeAndInertiaOfItsSurface) {
  for (const std::string& name : convex_names) {
    const SharedShape convex = shape(name);
    const Moments moments = moments_of_surface(surface_of(*convex));
    EXPECT_NEAR(moments.volume / grain_volume(2, 3), 1, 0.03) << name;
    EXPECT_LT(norm(moments.centroid()), 1e-9) << name;
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 along = turned(convex->principal, unit_vector(axis));
      const auto [x, y, z] = moments.inertia();
      const double moment = dot(along, {dot(x, along), dot(y, along), dot(z, along)});
      EXPECT_NEAR(moment / convex->gyration[axis], 1, 0.03) << name;
    }
  }
  EXPECT_NEAR(shape("cube")->gyration.x, std::pow(grain_volume(2, 3), 2.0 / 3) / 6, 1e-12);
}

/// Any three axes are principal for a cube, and any two across a square prism.
TEST_F(Shapes, TheExtentsDoNotDependOnHowAGrainIsTurnedInItsFile) {
  Dice dice(4);
  for (int trial = 0; trial < 40; ++trial) {
    const Vec3 sides =
        std::array{Vec3{1, 1, 1}, Vec3{1, 1, 2}, Vec3{0.3, 1, 1}, Vec3{1, 1.01, 1.02}}[trial % 4];
    const Mesh brick = rotated(box({}, sides), any_vector(dice, 1), dice.between(0, 3));
    const double scale = std::cbrt(grain_volume(2, 3) / (sides.x * sides.y * sides.z));
    EXPECT_LT(norm(make_shape(define_convex(brick), 3)->extents - scale * sides), 1e-5) << trial;

    const int dim = trial % 8 < 4 ? 3 : 2;
    const Quaternion turn =
        dim == 3 ? any_turn(dice) : unit_quaternion({dice.between(-1, 1), {0, 0, 1}});
    std::vector<Grain> spheres(std::size_t{1} << dim);
    for (std::size_t k = 0; k < spheres.size(); ++k)
      spheres[k] = {
          turned(turn, {sides.x * (k & 1U), sides.y * (k >> 1U & 1U), sides.z * (k >> 2U)}), 1};
    const SharedShape clump = make_shape(define_clump(spheres), dim);
    EXPECT_NEAR(clump->width() / clump->spheres[0].radius, 2 + sides[dim - 2], 1e-5) << trial;
  }
  EXPECT_NEAR(shape("cylinder:0.4")->least_extent() / shape("cylinder:0.4")->width(), 0.4, 1e-12);
  EXPECT_NEAR(shape("ellipsoid:1,4,2")->width(), 2, 1e-12);
}

TEST_F(Shapes, ATemplateOfOneSphereIsASphere) {
  files.write("one.txt", "1 2 3 4\n");
  EXPECT_EQ(shape("clump:@one.txt"), nullptr);
}

/// A body that is moved by a little less than the gap is still apart from the other, and one that
/// is moved by a little more is not.
TEST_F(Shapes, TheDistanceIsHowFarTwoBodiesAreFromTouching) {
  Dice dice(3);
  for (const std::string& name : convex_names) {
    const SharedShape convex = shape(name);
    int overlapping = 0;
    for (int trial = 0; trial < 40; ++trial) {
      const Body first{{any_vector(dice, 2), dice.between(0.3, 1.5)}, any_turn(dice)};
      // Some have parallel faces.
      const Body second{{{}, 1}, trial % 4 == 0 ? first.orientation : any_turn(dice)};
      const Approach found = approach_closely({core_of(*convex), first.orientation, first.radius},
                                              ConvexBody(core_of(*convex), second.orientation, 1),
                                              first.position, {1, 0, 0}, INFINITY);
      const auto gap_after = [&](double move) {
        Packing pair{.shapes = {convex}, .bodies = {first, second}};
        pair.bodies[0].position = first.position - move * found.normal;
        return least_body_gap(pair);
      };
      SCOPED_TRACE(fmt::format("{}, trial {}", name, trial));
      EXPECT_GT(gap_after(found.gap - 1e-4), 0);
      EXPECT_LT(gap_after(found.gap > 0 ? found.gap + 1e-4 : 0), 0);
      overlapping += found.gap < 0 ? 1 : 0;
    }
    EXPECT_THAT(overlapping, testing::AllOf(testing::Gt(3), testing::Lt(37))) << name;
  }
}

TEST_F(Shapes, ATemplateIsReadAsItsMakersWriteIt) {
  const std::vector<double> clean{0, 0, 0, 1.5, 1, 0.25, -0.5, 1};
  for (const char* text :
       {"0,0,0,1.5\n1,0.25,-0.5,1", "x,y,z,r\r\n0,0,0,1.5\r\n\r\n1,0.25,-0.5,1\r\n",
        "# from a scan\n0 0 0 1.5 # the core\n  1\t0.25 -0.5   1\n",
        "\xEF\xBB\xBFGrain 7, 2026\n\nX;Y;Z;Radius\n0;0;0;1,5\n1;0,25;-0,5;1\n;;;\n",
        "id,diameter,z,y,x\n1,3,0,0,0\n2,2,-0.5,0.25,1\n",
        "Name,X,Y,Z,Physical Radius\nsphere 0,0,0,0,1.5\nsphere 1,1,0.25,-0.5,1\n",
        "x (mm),y (mm),z (mm),r (um)\n0,0,0,1500\n1,0.25,-0.5,1000\n"}) {
    files.write("t.csv", text);
    EXPECT_THAT(shape("clump:@t.csv")->definition.numbers,
                testing::Pointwise(testing::DoubleNear(1e-12), clean))
        << text;
  }
}

TEST_F(Shapes, ABadOneIsRefusedWithItsCause) {
  std::string crowd;
  for (int k = 0; k < 1001; ++k) crowd += fmt::format("{} 0 0 1\n", k);
  const Mesh two = joined({box({}, {1, 1, 1}), box({2, 0, 0}, {3, 1, 1})});
  struct Bad {
    std::string shape;
    std::string cause;
    std::string file;
  };
  for (const Bad& bad : std::vector<Bad>{
           {"clump:@t.txt", "no spheres", "x,y,z,r\n"},
           {"clump:@t.txt", "joins sphere 3 to the first", "0 0 0 1\n1 0 0 1\n4 0 0 1\n"},
           {"clump:@t.txt", "at most 1000 spheres", crowd},
           {"clump:@t.txt", "line 2: the size of a sphere must be above 0", "0 0 0 1\n1 0 0 0\n"},
           {"clump:@t.txt", "line 2: the row has 3 values", "0 0 0 1\n1 0 1\n"},
           {"clump", "name a file", ""},
           {"clump:@gem.obj", "with grainpack clump", ""},
           {"convex:@flask.obj", "not convex", ""},
           {"convex:@t.obj", "not convex", obj(two)},
           {"convex:@t.obj", "has a hole", obj(open_box({}, {1, 1, 1}))},
           {"dimer:2.1", "at most 2", ""},
           {"rod:2.5", "rod:COUNT", ""},
           {"rod:3,1.1", "would not touch", ""},
           {"capsule:0.5", "1 or more", ""},
           {"ellipsoid:1,2", "three lengths", ""},
           {"cylinder:1000", "the limit", ""},
           {"banana", "the shapes are", ""}}) {
    files.write("t.obj", bad.file);
    files.write("t.txt", bad.file);
    EXPECT_THAT([&] { shape(bad.shape); }, Refuses(bad.cause)) << bad.shape;
  }
  EXPECT_THAT([&] { shape("cube", 2); }, Refuses("in 2D, use a clump"));
  EXPECT_THAT([&] { shape("clump:@stone.csv", 2); }, Refuses("the same z"));
}

}  // namespace
}  // namespace grainpack::test
