// Templates and checks that the tests of shapes share.
#pragma once

#include <numbers>

#include "dem/measure/statistics.hpp"
#include "tests/packing/packs.hpp"
#include "tests/support/brute_bodies.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {

/// Five unequal spheres with no symmetry, away from the origin.
inline constexpr std::string_view stone_template =
    "x,y,z,r\n3,2,1,1\n3.9,2.2,1.1,0.8\n2.5,2.7,0.8,0.7\n3.2,1.7,1.8,0.6\n4.4,1.7,0.7,0.45\n";

/// Another ring would go through its hole with room to spare.
inline std::string ring_template() {
  std::string text;
  for (int k = 0; k < 12; ++k) {
    const double angle = k * std::numbers::pi / 6;
    text += fmt::format("{} {} 0 0.3\n", std::cos(angle), std::sin(angle));
  }
  return text;
}

/// A frustum of a pyramid with five sides, tilted and away from the origin.
inline Mesh gem() {
  return moved(rotated(revolved({{0, 0}, {1.2, 0}, {0.6, 1.3}, {0, 1.3}}, 5), {1, 2, 0.5}, 0.7),
               {4, -2, 1});
}

/// A folder with the files that jobs name as @stone.csv, @ring.txt, @gem.obj and @flask.obj.
class ShapeFiles : public Scratch {
 public:
  ShapeFiles() {
    write("stone.csv", stone_template);
    write("ring.txt", ring_template());
    write("gem.obj", obj(gem()));
    // Its waist is a ridge that points inward.
    write("flask.obj", obj(revolved({{0, 0}, {3, 0}, {1.8, 2.5}, {3, 5}, {0, 5}}, 9)));
  }

  std::string with_paths(std::string line) const {
    for (auto at = line.find('@'); at != std::string::npos; at = line.find('@', at + 1))
      line.replace(at, 1, folder().string() + "/");
    return line;
  }
};

inline double bodies_volume(const Packing& packing) {
  return grains_volume(
      {.container = packing.container, .grains = {packing.bodies.begin(), packing.bodies.end()}});
}

class PacksShapes : public Packs {
 protected:
  Packing make(const std::string& line) { return run(files.with_paths(line)).packing; }

  /// Checks by brute force that nothing overlaps or comes nearer than `gap`.
  Packing make_apart(const std::string& line, double gap = 0) {
    Packing packing = make(line);
    EXPECT_GE(least_body_gap(packing), gap) << line;
    EXPECT_GE(least_body_wall_gap(packing), gap) << line;
    return packing;
  }

  ShapeFiles files;
};

}  // namespace grainpack::test
