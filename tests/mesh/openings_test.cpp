// Openings whose rims are bent, stepped or branching, on vessels of random sizes and poses.
#include <fmt/format.h>

#include <functional>
#include <numbers>
#include <random>

#include "dem/mesh/cavity_view.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {
namespace {

class Dice {
 public:
  explicit Dice(int seed) : random_(seed) {}

  double between(double low, double high) {
    return std::lerp(low, high, static_cast<double>(random_() >> 11) * 0x1p-53);
  }
  int one_of(std::initializer_list<int> values) {
    return values.begin()[random_() % values.size()];
  }
  bool toss() { return one_of({0, 1}) == 1; }

 private:
  std::mt19937_64 random_;
};

/// Any cap between the lowest and the highest point of a rim is right, hence two volumes.
struct OpenVessel {
  Mesh mesh;
  double least_volume;
  double most_volume;
  Vec3 inside;
  /// Whether the mesh has no wall or obstacle that the notes may offer to fill.
  bool only_region = false;
};

using Hoop = std::vector<Vec3>;

/// The sheet that runs from each hoop to the next.
Mesh lofted(const std::vector<Hoop>& hoops) {
  Mesh mesh;
  for (std::size_t k = 1; k < hoops.size(); ++k) {
    const Hoop& from = hoops[k - 1];
    const Hoop& to = hoops[k];
    for (std::size_t i = 0, j = from.size() - 1; i < from.size(); j = i++) {
      mesh.insert(mesh.end(), {{from[j], from[i], to[i]}, {from[j], to[i], to[j]}});
    }
  }
  return mesh;
}

Hoop circle(double radius, int corners, const std::function<double(double)>& height) {
  Hoop hoop;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    hoop.push_back({radius * std::cos(angle), radius * std::sin(angle), height(angle)});
  }
  return hoop;
}

double disc_area(double radius, int corners) {
  return corners * radius * radius * std::sin(2 * std::numbers::pi / corners) / 2;
}

/// The surface of the solid cells of a grid with these planes.
Mesh cells(const std::array<std::vector<double>, 3>& planes,
           const std::function<bool(Vec3)>& solid_at) {
  using Cell = std::array<int, 3>;
  const auto corner = [&](Cell c) {
    return Vec3{planes[0][c[0]], planes[1][c[1]], planes[2][c[2]]};
  };
  const auto size = [&](Cell c) { return corner({c[0] + 1, c[1] + 1, c[2] + 1}) - corner(c); };
  const auto solid = [&](Cell c) {
    for (int axis = 0; axis < 3; ++axis) {
      if (c[axis] < 0 || c[axis] + 1 >= std::ssize(planes[axis])) return false;
    }
    return solid_at(corner(c) + 0.5 * size(c));
  };
  Mesh mesh;
  const auto add_faces = [&](Cell c) {
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2;
      Cell beyond = c;
      beyond[axis] += face % 2 == 0 ? -1 : 1;
      if (solid(beyond)) continue;
      const auto edge = [&](int along) { return size(c)[along % 3] * unit_vector(along % 3); };
      const Mesh quad = plate(corner(c) + (face % 2) * edge(axis), edge(axis + 1), edge(axis + 2));
      mesh.insert(mesh.end(), quad.begin(), quad.end());
    }
  };
  for (int x = 0; x < std::ssize(planes[0]); ++x) {
    for (int y = 0; y < std::ssize(planes[1]); ++y) {
      for (int z = 0; z < std::ssize(planes[2]); ++z) {
        if (solid({x, y, z})) add_faces({x, y, z});
      }
    }
  }
  return mesh;
}

/// Four plates of different lengths around a bore of `width` by 4, as one solid or as four.
OpenVessel stepped_duct(Dice& dice, bool united) {
  const double width = dice.between(4, 7);
  const double wall = dice.between(0.1, 0.8);
  const double step = dice.between(0.05, 1);
  const bool floor = dice.toss();
  std::vector<Box> plates{{{-wall, 0, 0}, {0, 4, 10}},
                          {{width, 0, 0}, {width + wall, 4, 10}},
                          {{-wall, -wall, 0}, {width + wall, 0, 10}},
                          {{-wall, 4, 0}, {width + wall, 4 + wall, 10}}};
  Box shortest{{0, 0, -step}, {width, 4, 10 + step}};
  Box longest{{0, 0, 0}, {width, 4, 10}};
  for (Box& part : plates) {
    if (!floor && dice.toss()) part.low.z -= step;
    if (dice.toss()) part.high.z += step;
    shortest.low.z = std::max(shortest.low.z, part.low.z);
    shortest.high.z = std::min(shortest.high.z, part.high.z);
    longest.include(part);
  }
  if (floor) plates.push_back({{-wall, -wall, -step}, {width + wall, 4 + wall, 0}});
  Mesh mesh =
      cells({{{-wall, 0, width, width + wall}, {-wall, 0, 4, 4 + wall}, {-step, 0, 10, 10 + step}}},
            [&](Vec3 p) {
              return std::ranges::any_of(
                  plates, [&](const Box& part) { return squared_gap(part, {p, p}) == 0; });
            });
  if (!united) {
    mesh.clear();
    for (const Box& part : plates) mesh = joined({mesh, box(part.low, part.high)});
  }
  // A short plate between two long ones leaves a ledge, which may be filled too.
  const double ledges = 4 * (2 * wall) * (longest.extent().z - shortest.extent().z);
  return {
      mesh, 4 * width * shortest.extent().z, 4 * width * longest.extent().z + ledges, {2, 2, 5}};
}

/// A thick bin with a weir in one wall or two, and perhaps ribs that run up to its rim.
OpenVessel notched_bin(Dice& dice) {
  const double wall = dice.between(0.1, 0.6);
  const double height = dice.between(3, 9);
  const double weir = height - dice.between(0.2, 1);
  const bool two = dice.toss();
  const bool ribs = dice.toss();
  const bool floor = dice.toss();
  const std::vector<double> across{-wall, 0, 0.5, 2, 2.5, 3, 4, 5.5, 6, 6 + wall};
  const Mesh mesh = cells({across, across, {-wall, 0, weir, height}}, [&](Vec3 p) {
    if (p.z < 0) return floor;
    if (p.z > weir && ((p.y < 0 && 3 < p.x && p.x < 4) || (two && p.x < 0 && 2 < p.y && p.y < 4))) {
      return false;
    }
    if (ribs && 2 < p.x && p.x < 2.5 && std::abs(p.y - 3) > 2.5) return true;
    return std::max(std::abs(p.x - 3), std::abs(p.y - 3)) > 3;
  });
  const double area = ribs ? 35.5 : 36;
  return {mesh, area * weir, area * height + 3 * wall * (height - weir), {3, 3, 1}};
}

/// A round pipe, thick or thin, part of whose end is cut back.
OpenVessel stepped_pipe(Dice& dice) {
  const int corners = dice.one_of({6, 8, 16, 24});
  const double outer = dice.toss() ? 2 : dice.between(2.05, 2.4);
  const double step = dice.between(0.1, 2);
  const int from = dice.one_of({1, 2, 3});
  const int to = from + corners / dice.one_of({2, 3, 6});
  const auto hoop = [&](double radius, bool top) {
    const Hoop level = circle(radius, corners, [](double) { return 0; });
    Hoop points;
    for (int i = 0; i < corners; ++i) {
      // Each corner comes twice, for the two ends of a riser.
      for (const int facet : {i - 1, i}) {
        const double height = from <= facet && facet < to ? 8 : 8 + step;
        points.push_back(level[i] + Vec3{0, 0, top ? height : 0});
      }
    }
    return points;
  };
  const auto waist = [&](double radius) {
    Hoop points = hoop(radius, false);
    for (Vec3& point : points) point.z = 8;
    return points;
  };
  std::vector<Hoop> hoops{hoop(2, false), waist(2), hoop(2, true)};
  if (outer > 2) {
    hoops.insert(hoops.end(),
                 {hoop(outer, true), waist(outer), hoop(outer, false), hoop(2, false)});
  }
  const double area = disc_area(2, corners);
  return {lofted(hoops), 8 * area, 8 * area + step * disc_area(outer, corners), {0, 0, 4}};
}

/// A hopper on a spout, thick or thin, with a wavy top and a slanted outlet.
OpenVessel wavy_hopper(Dice& dice) {
  const int corners = dice.one_of({4, 12, 32});
  const double wall = dice.toss() ? 0 : dice.between(0.03, 0.2);
  const double wave = dice.between(0.05, 0.5);
  const double slant = dice.between(0, 0.5);
  const int waves = dice.one_of({2, 3, 4});
  const auto skin = [&](double offset) {
    return std::vector{
        circle(1 + offset, corners, [&](double angle) { return slant * std::cos(angle); }),
        circle(1 + offset, corners, [](double) { return 2; }),
        circle(4 + offset, corners, [](double) { return 5; }),
        circle(4 + offset, corners,
               [&](double angle) { return 9 + wave * std::cos(waves * angle); })};
  };
  std::vector<Hoop> hoops = skin(0);
  if (wall > 0) {
    const std::vector<Hoop> outer = skin(wall);
    hoops.insert(hoops.end(), outer.rbegin(), outer.rend());
    hoops.push_back(hoops.front());
  }
  const double level = revolved_volume({{0, 0}, {1, 0}, {1, 2}, {4, 5}, {4, 9}, {0, 9}}, corners);
  const double play = wave * disc_area(4 + wall, corners) + slant * disc_area(1 + wall, corners);
  return {lofted(hoops), level - play, level + play, {0, 0, 6}, wall == 0};
}

/// A sheet-metal hopper on a cube, out of whose side runs a round pipe. Its folds are sharp in some
/// places and smooth in others, so its smooth patches have twisted outlines.
OpenVessel screw_feeder(Dice& dice, bool closed) {
  const int steps = dice.one_of({2, 4, 6});
  const double throat = dice.between(1.1, 1.34);
  const double cone = dice.between(1.5, 3);
  const double mouth = throat + (cone - 0.5) * dice.between(0.72, 1.1);
  const double neck = dice.between(0.45, 1);
  const auto square = [&](double half, double z) {
    Hoop hoop;
    for (int i = 0; i < 4 * steps; ++i) {
      Vec3 point{half, half * (2.0 * (i % steps) / steps - 1), z};
      for (int turn = 0; turn < i / steps; ++turn) point = {-point.y, point.x, z};
      hoop.push_back(point);
    }
    return hoop;
  };
  const auto sideways = [&](double x, double roundness) {
    Hoop hoop = square(1, 0);
    for (Vec3& p : hoop) {
      p = std::lerp(1, 1 / norm(p), roundness) * p;
      p = {x, p.x, p.y};
    }
    return hoop;
  };
  const std::vector<Hoop> hopper{square(1, 1), square(throat, 1.5), square(mouth, 1 + cone),
                                 square(mouth, 6 + cone)};
  const std::vector<Hoop> pipe{sideways(1, 0), sideways(1 + neck, 1), sideways(6, 1)};
  Mesh mesh =
      joined({lofted(hopper), lofted(pipe), plate({-1, -1, -1}, {2, 0, 0}, {0, 2, 0}),
              plate({-1, -1, -1}, {0, 2, 0}, {0, 0, 2}), plate({-1, -1, -1}, {0, 0, 2}, {2, 0, 0}),
              plate({-1, 1, -1}, {2, 0, 0}, {0, 0, 2})});
  const Mesh ends = joined({lofted({hopper.back(), square(0, 6 + cone)}),
                            lofted({pipe.back(), Hoop(pipe.back().size(), Vec3{6, 0, 0})})});
  // The divergence theorem, for each part with its ends.
  const auto volume_of = [](std::vector<Hoop> hoops, Vec3 start, Vec3 end) {
    hoops.emplace_back(hoops[0].size(), end);
    double sum = 0;
    for (const Triangle& t : lofted(hoops)) sum += dot(t.a - start, area_vector(t)) / 3;
    return std::abs(sum);
  };
  const double volume =
      8 + volume_of(hopper, {0, 0, 1}, {0, 0, 6 + cone}) + volume_of(pipe, {1, 0, 0}, {6, 0, 0});
  return {closed ? joined({mesh, ends}) : mesh, volume, volume, {}, true};
}

/// A sheet-metal tube or cone with fins from rim to rim, whose open edges branch off the rims.
OpenVessel finned_shell(Dice& dice) {
  const int corners = dice.one_of({4, 8, 12, 24});
  const int fins = dice.one_of({2, 4});
  const double outlet = dice.toss() ? 3 : dice.between(1, 2.5);
  const double reach = dice.toss() ? 0.7 : 1.3;
  // Fins stand on the edges of the shell's facets, or on their middles.
  const double along = dice.toss() ? 0 : 0.5;
  const Hoop bottom = circle(outlet, corners, [](double) { return 0; });
  const Hoop top = circle(3, corners, [](double) { return 6; });
  Mesh mesh = lofted({bottom, top});
  for (int i = 0; i < corners; i += corners / fins) {
    const auto root = [&](const Hoop& h) { return h[i] + along * (h[(i + 1) % corners] - h[i]); };
    const auto tip = [&](Vec3 p) { return Vec3{reach * p.x, reach * p.y, p.z}; };
    const Vec3 low = root(bottom);
    const Vec3 high = root(top);
    mesh.insert(mesh.end(), {{low, tip(low), tip(high)}, {low, tip(high), high}});
  }
  const double volume = revolved_volume({{0, 0}, {outlet, 0}, {3, 6}, {0, 6}}, corners);
  return {mesh, volume, volume, {0, 0, 3}, true};
}

/// Two holes in a box that touch at a corner, or lie on both sides of one of its edges.
OpenVessel box_with_touching_holes(Dice& dice) {
  const double size = dice.between(3, 6);
  const std::vector<double> planes{0, 1, 2, size};
  const bool over_edge = dice.toss();
  Mesh mesh = cells({planes, planes, planes}, [](Vec3) { return true; });
  std::erase_if(mesh, [&](const Triangle& t) {
    const Vec3 p = centroid(t);
    const auto within = [](double value, double low) { return low < value && value < low + 1; };
    if (p.z < 1e-9 && within(p.x, 0) && within(p.y, 1)) return true;
    if (over_edge) return p.x < 1e-9 && within(p.z, 0) && within(p.y, 1);
    return p.z < 1e-9 && within(p.x, 1) && p.y > 2;
  });
  const double volume = size * size * size;
  return {mesh, over_edge ? volume - 0.5 : volume, volume, {2, 2, 2}, true};
}

/// A bin, open or closed, and a paddle from another file that is inside it or cuts its wall.
OpenVessel bin_with_a_paddle(Dice& dice) {
  const Vec3 size{10, dice.between(5, 7), 6};
  const Vec3 low{dice.one_of({-2, 0, 1}) + 0.0, dice.between(1, 2), dice.one_of({-1, 0, 1}) + 0.0};
  const Vec3 high{dice.one_of({9, 10, 12}) + 0.0, low.y + dice.between(0.2, 1), 4};
  Mesh mesh = joined({box(low, high), dice.toss() ? box({}, size) : open_box({}, size)});
  const double paddle = (std::min(high.x, 10.0) - std::max(low.x, 0.0)) * (high.y - low.y) *
                        (high.z - std::max(low.z, 0.0));
  const double volume = size.x * size.y * size.z - paddle;
  return {mesh, volume, volume, {5, 4, 5}};
}

struct Family {
  const char* name;
  OpenVessel (*make)(Dice&);
};

void PrintTo(const Family& family, std::ostream* out) { *out << family.name; }

class Openings : public testing::TestWithParam<Family> {};

TEST_P(Openings, AreCappedInAnyPose) {
  for (int seed = 0; seed < 9; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Dice dice(seed);
    const OpenVessel vessel = GetParam().make(dice);
    const Vec3 axis{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)};
    const double angle = seed % 4 == 0 ? 0 : dice.between(0, 6);
    Mesh mesh = rotated(vessel.mesh, axis, angle);
    // Binary STL holds floats, and text may have as few as five digits.
    const double step = std::array{0.0, 1e-4, 1e-6}[seed % 3];
    const auto saved = [&](double x) {
      return step == 0 ? static_cast<float>(x) : step * std::round(x / step);
    };
    for (Triangle& t : mesh) {
      for (Vec3* p : {&t.a, &t.b, &t.c}) *p = {saved(p->x), saved(p->y), saved(p->z)};
    }
    try {
      const Cavity cavity = find_cavity(mesh, {});
      EXPECT_GT(cavity.volume, vessel.least_volume * (1 - 1e-5 - step));
      EXPECT_LT(cavity.volume, vessel.most_volume * (1 + 1e-5 + step));
      EXPECT_TRUE(view(cavity).contains(rotated(vessel.inside, axis, angle)));
      if (vessel.only_region) {
        EXPECT_THAT(cavity.notes, testing::Not(testing::Contains(testing::HasSubstr("--inside"))));
      }
    } catch (const InputError& error) {
      ADD_FAILURE() << error.what();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Random, Openings,
    testing::Values(Family{"SteppedDuct", [](Dice& dice) { return stepped_duct(dice, true); }},
                    Family{"DuctOfPlates", [](Dice& dice) { return stepped_duct(dice, false); }},
                    Family{"NotchedBin", notched_bin}, Family{"SteppedPipe", stepped_pipe},
                    Family{"WavyHopper", wavy_hopper},
                    Family{"Feeder", [](Dice& dice) { return screw_feeder(dice, false); }},
                    Family{"ClosedFeeder", [](Dice& dice) { return screw_feeder(dice, true); }},
                    Family{"FinnedShell", finned_shell},
                    Family{"TouchingHoles", box_with_touching_holes},
                    Family{"BinWithAPaddle", bin_with_a_paddle}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace grainpack::test
