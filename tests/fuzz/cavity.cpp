// Any bytes spell a mesh. Its parts have their corners on a small lattice, so that they often
// touch, cross and lie in one plane, which chance numbers in a mesh file would never do.
#include "tests/fuzz/cavity.hpp"

#include <random>

#include "dem/mesh/caps.hpp"
#include "dem/mesh/cavity_view.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/meshes.hpp"

namespace grainpack::test {
namespace {

/// More parts make each input slower, and meet in no new ways.
constexpr int most_parts = 6;

class MeshSpelling {
 public:
  explicit MeshSpelling(std::string_view bytes) : bytes_(bytes) {}

  /// From 0 to `count` - 1. It is 0 after the last byte.
  int below(int count) {
    if (bytes_.empty()) return 0;
    const int byte = static_cast<unsigned char>(bytes_.front());
    bytes_.remove_prefix(1);
    return byte % count;
  }

  /// The highest bytes miss the lattice by less than the tolerance, by about as much, or by more.
  double coordinate() {
    const int byte = below(256);
    return byte % 16 + (byte < 192 ? 0 : std::array{3e-6, 3e-5, 3e-4, 0.1}[byte / 16 % 4]);
  }

  Vec3 point() { return {coordinate(), coordinate(), coordinate()}; }

  Mesh parts() {
    Mesh mesh;
    for (int i = 0; i < most_parts && !bytes_.empty(); ++i) mesh = joined({mesh, part()});
    return mesh;
  }

 private:
  Mesh part() {
    switch (below(4)) {
      case 0:
        return holed_box();
      case 1:
        return turned_outline();
      case 2:
        return band();
      default:
        return {{point(), point(), point()}};
    }
  }

  /// A bit for each face that is left out.
  Mesh holed_box() {
    const int missing = below(64);
    const Vec3 low = point();
    const Mesh whole = box(low, point());
    Mesh mesh;
    for (std::size_t i = 0; i < whole.size(); ++i) {
      if ((missing >> (i / 2) & 1) == 0) mesh.push_back(whole[i]);
    }
    return mesh;
  }

  Mesh turned_outline() {
    const int sides = 3 + below(6);
    const Vec3 shift = point();
    std::vector<Station> outline(2 + below(5));
    for (Station& station : outline) station = {coordinate(), coordinate()};
    return moved(revolved(outline, sides), shift);
  }

  /// A wall from one loop to another, either of which may be bent or twisted.
  Mesh band() {
    std::vector<std::array<Vec3, 2>> posts(3 + below(4));
    for (auto& post : posts) post = {point(), point()};
    Mesh mesh;
    for (std::size_t i = 0, j = posts.size() - 1; i < posts.size(); j = i++) {
      mesh.push_back({posts[j][0], posts[i][0], posts[i][1]});
      mesh.push_back({posts[j][0], posts[i][1], posts[j][1]});
    }
    return mesh;
  }

  std::string_view bytes_;
};

double volume_of(const Box& box) { return box.extent().x * box.extent().y * box.extent().z; }

/// The volume comes of the divergence theorem, and the points of rays, so each checks the other.
void check_against_points(const Cavity& cavity, const CavityOptions& options) {
  constexpr int points = 400;
  const Box box{cavity.bounds.low, cavity.bounds.high};
  const CavityView walls = view(cavity);
  std::mt19937_64 random(1);
  std::uniform_real_distribution share;
  int inside = 0;
  int unsure = 0;
  for (int i = 0; i < points; ++i) {
    Vec3 point = box.low;
    for (int axis = 0; axis < 3; ++axis) point[axis] += share(random) * box.extent()[axis];
    if (point[options.up] - box.low[options.up] > options.fill_height.value_or(infinity)) continue;
    if (walls.distance(point, cavity.margin) < cavity.margin) {
      ++unsure;
    } else if (walls.contains(point)) {
      ++inside;
    }
  }
  // Five standard deviations of a count are at most 2.5 times the root of the number of points.
  insist(std::abs(inside - points * cavity.volume / volume_of(box)) <=
             2.5 * std::sqrt(points) + unsure,
         "the volume is that of the points inside");
}

}  // namespace

void feed_cavity(std::string_view bytes) {
  MeshSpelling spelling(bytes);
  // The cavity's grid takes ten times as long as all the rest, so most inputs stop short of it.
  const bool whole = spelling.below(8) == 0;
  const double angle = 0.1 * spelling.below(64);
  const int saving = spelling.below(4);
  const auto placed = [&](Vec3 point) {
    point = rotated(point, {1, 2, 3}, angle);
    for (int axis = 0; axis < 3; ++axis) {
      const double x = point[axis];
      point[axis] = std::array<double, 4>{x, static_cast<float>(x), std::round(1e4 * x) / 1e4,
                                          static_cast<float>(x + 1000)}[saving];
    }
    return point;
  };
  CavityOptions options{.up = spelling.below(3)};
  const int asked = spelling.below(4);
  if (asked % 2 == 1) options.inside = placed(0.5 * (spelling.point() + spelling.point()));
  if (asked / 2 == 1) options.fill_height = 0.5 + spelling.coordinate();
  Mesh mesh = spelling.parts();
  for (Triangle& t : mesh) t = {placed(t.a), placed(t.b), placed(t.c)};

  // Only find_cavity refuses a mesh of no size.
  if (whole || mesh.empty() || norm(box_of(mesh).extent()) < 1e-6) {
    return check_against_points(find_cavity(mesh, options), options);
  }
  const Regions regions = capped_regions(mesh, options.inside);
  double volume = 0;
  for (const Region& region : regions.all()) {
    insist(region.volume > 0 && region.area > 0, "each region has a volume and an area");
    volume += region.volume;
  }
  const Box box = box_of(mesh);
  const Vec3 slack = 4 * regions.fragments().tolerance * Vec3{1, 1, 1};
  insist(volume <= 1.001 * volume_of({box.low - slack, box.high + slack}),
         "the regions fit in the mesh's box");
}

std::vector<std::string> cavity_seeds() {
  const std::vector<std::string> meshes{
      // An open bin with a paddle through its wall.
      {0, 32, 1, 0, 0, 11, 6, 6, 0, 0, 0, 2, 1, 9, 3, 4},
      // A hopper on a spout.
      {1, 3, 8, 8, 0, 2, 2, 0, 2, 3, 7, 8, 7, 15},
      // A thick pipe.
      {1, 1, 8, 8, 0, 3, 6, 0, 7, 0, 7, 15, 6, 15, 6, 0},
      // A duct of four plates, two of which are shorter.
      {0, 0, 0, 0, 0, 1, 9, 15, 0, 0, 8, 0, 0, 9, 9, 15,
       0, 0, 1, 0, 1, 8, 1, 15, 0, 0, 1, 8, 1, 8, 9, 15},
      // A tube with a bent rim, and a fin that runs into it.
      {2, 1, 0, 0, 0, 0, 0, 9,  9, 0, 0, 9, 0, 11, 9, 9, 0, 9,
       9, 9, 0, 9, 0, 0, 9, 11, 3, 0, 0, 0, 0, 0,  9, 2, 2, 4},
  };
  std::vector<std::string> seeds;
  for (const std::string& mesh : meshes) {
    seeds.push_back(std::string{0, 0, 0, 2, 0} + mesh);
    seeds.push_back(std::string{1, 7, 1, 2, 0} + mesh);
  }
  seeds.push_back(std::string{0, 7, 2, 2, 3, 4, 4, 5, 5, 5, 5, 3} + meshes[0]);
  return seeds;
}

}  // namespace grainpack::test
