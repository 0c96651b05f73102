// Marching tetrahedra give a closed surface however the spheres meet, but one of many slivers. The
// collapse of edges then removes most of its triangles, and keeps it closed.
#include "dem/flow/sphere_union.hpp"

#include <map>
#include <set>
#include <utility>

namespace grainpack {
namespace {

using LatticePoint = std::array<int, 3>;

/// The lowest corners of the cells that the surface of some sphere may pass through.
std::set<LatticePoint> surface_cells(const SphereUnion& solid, std::span<const Grain> spheres,
                                     Vec3 origin, double step) {
  std::set<LatticePoint> cells;
  const double half_diagonal = 0.87 * step;
  for (const auto& [centre, radius] : spheres) {
    const Vec3 place = (1 / step) * (centre - origin);
    const auto first = [&, reach = radius / step](int axis) {
      return static_cast<int>(std::floor(place[axis] - reach));
    };
    const int side = static_cast<int>(2 * radius / step) + 2;
    for (int k = 0; k < side * side * side; ++k) {
      const LatticePoint cell{first(0) + k % side, first(1) + k / side % side,
                              first(2) + k / side / side};
      const Vec3 middle = origin + step * Vec3{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5};
      if (std::abs(norm(middle - centre) - radius) <= half_diagonal &&
          solid.nearest(middle).distance >= -half_diagonal)
        cells.insert(cell);
    }
  }
  return cells;
}

class MarchingTetrahedra {
 public:
  MarchingTetrahedra(const SphereUnion& solid, Vec3 origin, double step)
      : solid_(solid), origin_(origin), step_(step) {}

  /// Each order of the axes leads through one of Kuhn's six tetrahedra.
  void add_cell(const LatticePoint& cell) {
    std::array axes{0, 1, 2};
    do {
      std::array<LatticePoint, 4> corners{cell};
      for (int k = 0; k < 3; ++k) {
        corners[k + 1] = corners[k];
        ++corners[k + 1][axes[k]];
      }
      add_tetrahedron(corners);
    } while (std::ranges::next_permutation(axes).found);
  }

  Shell take() { return std::move(shell_); }

 private:
  Vec3 at(const LatticePoint& node) const {
    return origin_ + Vec3{step_ * node[0], step_ * node[1], step_ * node[2]};
  }

  bool is_in(const LatticePoint& node) {
    const auto [found, is_new] = sides_.try_emplace(node);
    if (is_new) found->second = solid_.nearest(at(node)).distance < 0;
    return found->second;
  }

  int crossing(const LatticePoint& inner, const LatticePoint& outer) {
    const auto [found, is_new] = crossings_.try_emplace({inner, outer});
    if (!is_new) return found->second;
    Vec3 in = at(inner);
    Vec3 out = at(outer);
    // To a thousandth of the edge, which also keeps the vertex off both nodes.
    for (int halvings = 0; halvings < 9; ++halvings) {
      const Vec3 middle = 0.5 * (in + out);
      (solid_.nearest(middle).distance < 0 ? in : out) = middle;
    }
    return found->second = shell_.add(0.5 * (in + out));
  }

  void add_tetrahedron(std::array<LatticePoint, 4> corners) {
    const auto inner = std::partition(corners.begin(), corners.end(),
                                      [&](const LatticePoint& node) { return is_in(node); }) -
                       corners.begin();
    if (inner == 0 || inner == 4) return;
    // With the first inside and the last outside, the sign of this volume orients every case.
    const auto& [a, b, c, d] = corners;
    const bool is_right = dot(cross(at(b) - at(a), at(c) - at(a)), at(d) - at(a)) > 0;
    const auto add = [&](int p, int q, int r) {
      shell_.faces.push_back(is_right ? Shell::Face{p, q, r} : Shell::Face{p, r, q});
    };
    if (inner == 1) add(crossing(a, b), crossing(a, c), crossing(a, d));
    if (inner == 3) add(crossing(a, d), crossing(b, d), crossing(c, d));
    if (inner != 2) return;
    add(crossing(a, c), crossing(a, d), crossing(b, d));
    add(crossing(a, c), crossing(b, d), crossing(b, c));
  }

  const SphereUnion& solid_;
  Vec3 origin_;
  double step_;
  std::map<LatticePoint, bool> sides_;
  std::map<std::pair<LatticePoint, LatticePoint>, int> crossings_;
  Shell shell_;
};

/// Merges vertices into their neighbours, the nearest first.
class EdgeCollapse {
 public:
  EdgeCollapse(const SphereUnion& solid, Shell shell, double sag)
      : solid_(solid), shell_(std::move(shell)), sag_(sag), fans_(shell_.vertices.size()) {
    for (int face = 0; face < std::ssize(shell_.faces); ++face) {
      for (const int vertex : shell_.faces[face]) fans_[vertex].push_back(face);
      faults_.push_back(faults_of(shell_.triangle(shell_.faces[face])));
    }
  }

  /// Tries each edge once. False if none was collapsed.
  bool sweep() {
    std::vector<std::tuple<double, int, int>> edges;
    for (int from = 0; from < std::ssize(fans_); ++from) {
      for (const int to : neighbors(from))
        edges.emplace_back(squared_distance(shell_.vertices[from], shell_.vertices[to]), from, to);
    }
    std::ranges::sort(edges);
    bool has_changed = false;
    for (const auto& [length, from, to] : edges) has_changed = collapse(from, to) || has_changed;
    return has_changed;
  }

  Shell result() const {
    std::vector<Triangle> triangles;
    triangles.reserve(shell_.faces.size());
    for (const Shell::Face& face : shell_.faces) triangles.push_back(shell_.triangle(face));
    return welded(triangles);
  }

 private:
  /// Each is at most 1 for a good triangle.
  struct Faults {
    double dip = 1;
    double bulge = 1;
    double slenderness = 1;

    void include(const Faults& other) {
      *this = {std::max(dip, other.dip), std::max(bulge, other.bulge),
               std::max(slenderness, other.slenderness)};
    }
    bool operator==(const Faults&) const = default;
  };

  Faults faults_of(const Triangle& t) const {
    // The longest side squared, over the area. It is 2.3 for equal sides.
    constexpr double most_slenderness = 10;
    const double longest = std::max(
        {squared_distance(t.a, t.b), squared_distance(t.b, t.c), squared_distance(t.c, t.a)});
    Faults faults{.slenderness = longest / norm(area_vector(t)) / most_slenderness};
    for (const Vec3 point :
         {centroid(t), 0.5 * (t.a + t.b), 0.5 * (t.b + t.c), 0.5 * (t.c + t.a)}) {
      const auto [distance, sphere] = solid_.nearest(point);
      const double error = distance / (sag_ * sphere->radius);
      faults.include({-error, error});
    }
    return faults;
  }

  /// A facet on a sphere faces away from it. In a crease, it must keep the way that it faced.
  bool faces_outward(const Triangle& moved, const Triangle& before) const {
    const Vec3 normal = normalized(area_vector(moved));
    const Vec3 middle = centroid(moved);
    return dot(normal, normalized(middle - solid_.nearest(middle).sphere->position)) > 0.9 ||
           dot(normal, normalized(area_vector(before))) > 0.9;
  }

  std::vector<int> neighbors(int vertex) const {
    std::vector<int> ring;
    for (const int place : fans_[vertex]) {
      const Shell::Face& face = shell_.faces[place];
      ring.push_back(face[(std::ranges::find(face, vertex) - face.begin() + 1) % 3]);
    }
    return ring;
  }

  /// The surface stays a manifold if the two share no neighbours but those of their own edge.
  bool may_merge(int from, int to) const {
    const std::vector<int> own = neighbors(from);
    const std::vector<int> others = neighbors(to);
    const auto is_shared = [&](int vertex) { return std::ranges::count(others, vertex) > 0; };
    return std::ranges::count(own, to) > 0 && std::ranges::count_if(own, is_shared) == 2 &&
           own.size() + others.size() > 6;
  }

  bool collapse(int from, int to) {
    if (fans_[from].empty() || fans_[to].empty() || !may_merge(from, to)) return false;
    const auto merged = [&](int place) {
      Shell::Face face = shell_.faces[place];
      std::ranges::replace(face, from, to);
      return face;
    };
    const auto vanishes = [&](int place) { return std::ranges::count(merged(place), to) == 2; };
    Faults allowed;
    for (const int place : fans_[from]) allowed.include(faults_[place]);
    std::vector<std::pair<int, Faults>> kept;
    for (const int place : fans_[from]) {
      if (vanishes(place)) continue;
      const Triangle moved = shell_.triangle(merged(place));
      Faults worst = kept.emplace_back(place, faults_of(moved)).second;
      worst.include(allowed);
      if (worst != allowed || !faces_outward(moved, shell_.triangle(shell_.faces[place])))
        return false;
    }
    for (const int place : std::exchange(fans_[from], {})) {
      if (vanishes(place)) {
        for (const int vertex : shell_.faces[place]) std::erase(fans_[vertex], place);
        shell_.faces[place] = {};
      }
    }
    for (const auto& [place, faults] : kept) {
      shell_.faces[place] = merged(place);
      faults_[place] = faults;
      fans_[to].push_back(place);
    }
    return true;
  }

  const SphereUnion& solid_;
  /// A face that has gone has three equal corners.
  Shell shell_;
  double sag_;
  /// The faces at each vertex.
  std::vector<std::vector<int>> fans_;
  std::vector<Faults> faults_;
};

}  // namespace

SphereUnion::SphereUnion(std::span<const Grain> spheres) {
  std::vector<Box> boxes;
  for (const auto& [centre, radius] : spheres)
    boxes.push_back({centre - radius * Vec3{1, 1, 1}, centre + radius * Vec3{1, 1, 1}});
  tree_ = build_tree(boxes);
  spheres_ = tree_.in_order(std::vector(spheres.begin(), spheres.end()));
}

SphereUnion::Nearest SphereUnion::nearest(Vec3 point) const {
  Nearest found{infinity, nullptr};
  double limit = infinity;
  walk_near(view_of(tree_.nodes), {point, point}, limit, [&](int place) {
    const double distance = norm(point - spheres_[place].position) - spheres_[place].radius;
    if (distance >= found.distance) return;
    found = {distance, &spheres_[place]};
    limit = distance > 0 ? distance * distance : 0;
  });
  return found;
}

Shell SphereUnion::shell(double step, double sag) const {
  // No node falls on a plane of symmetry, where spheres that only touch would meet it.
  const Vec3 origin = step * Vec3{0.318, 0.414, 0.577};
  MarchingTetrahedra marching(*this, origin, step);
  for (const LatticePoint& cell : surface_cells(*this, spheres_, origin, step))
    marching.add_cell(cell);
  EdgeCollapse thinning(*this, marching.take(), sag);
  // Later sweeps remove under a triangle in a hundred.
  constexpr int most_sweeps = 6;
  for (int sweep = 0; sweep < most_sweeps && thinning.sweep(); ++sweep) {
  }
  return thinning.result();
}

}  // namespace grainpack
