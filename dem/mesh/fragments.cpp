#include "dem/mesh/fragments.hpp"

#include "dem/mesh/polygon.hpp"

namespace grainpack {
namespace {

struct Segment {
  Vec3 from;
  Vec3 to;
};

/// The plane of one face, and geometry within it.
class FacePlane {
 public:
  FacePlane(const Triangle& face, double tolerance)
      : face_(face), normal_(normalized(area_vector(face))), tolerance_(tolerance) {}

  /// Rounding tilts the plane of a thin face, so it is trusted less the farther it is extended.
  bool may_hold(Vec3 point) const {
    double lever = 0;
    for (int i = 0; i < 3; ++i) {
      lever += std::abs(dot(area_vector({point, face_[i], face_[(i + 1) % 3]}), normal_));
    }
    return std::abs(dot(point - face_.a, area_vector(face_))) <= lever * tolerance_;
  }

  bool is_parallel_to(const Triangle& other) const {
    return std::abs(dot(normal_, normalized(area_vector(other)))) > 0.9;
  }

  /// Where a triangle crosses the plane or stands on it. Empty unless that is more than a point.
  Segment trace(const Triangle& other) const {
    const Vec3 height = heights(other);
    std::array<Vec3, 3> points;
    int count = 0;
    for (int i = 0; i < 3; ++i) {
      const int j = (i + 1) % 3;
      if (height[i] == 0) points[count++] = other[i];
      if (height[i] * height[j] >= 0) continue;
      points[count++] = other[i] + (height[i] / (height[i] - height[j])) * (other[j] - other[i]);
    }
    return count == 2 ? Segment{points[0], points[1]} : Segment{};
  }

  /// Whether more than the tip of a segment lies in a convex polygon grown by `margin`.
  bool enters(const Segment& segment, const Polygon& polygon, double margin) const {
    const double length = norm(segment.to - segment.from);
    if (length <= 2 * tolerance_) return false;
    double first = tolerance_ / length;
    double last = 1 - first;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vec3 inward = left_of({polygon[i], polygon[(i + 1) % polygon.size()]});
      const double start = dot(segment.from - polygon[i], inward) + margin;
      const double end = dot(segment.to - polygon[i], inward) + margin;
      if (start < 0 && end < 0) return false;
      if (start < 0) first = std::max(first, start / (start - end));
      if (end < 0) last = std::min(last, start / (start - end));
    }
    return first < last;
  }

  /// The face's edge that a segment follows best.
  int edge_along(const Segment& segment) const {
    constexpr std::array edges{0, 1, 2};
    return *std::ranges::min_element(edges, {}, [&](int edge) {
      const Vec3 inward = left_of({face_[edge], face_[(edge + 1) % 3]});
      return std::abs(dot(segment.from - face_[edge], inward)) +
             std::abs(dot(segment.to - face_[edge], inward));
    });
  }

  /// Splits a convex polygon until no segment runs through any part.
  void cut(const Polygon& polygon, std::vector<Segment> segments,
           std::vector<Polygon>& parts) const {
    std::erase_if(segments, [&](const Segment& segment) { return !divides(segment, polygon); });
    if (segments.empty()) {
      if (polygon.size() >= 3) parts.push_back(polygon);
      return;
    }
    const auto middle = segments.begin() + std::ssize(segments) / 2;
    // A cut along a convex curve leaves all the rest on one side, so long ones are cut across.
    Segment knife{middle->from, middle->from + cross(normal_, middle->to - middle->from)};
    if (segments.size() < 16 || !halves(knife, segments)) {
      knife = *middle;
      segments.erase(middle);
    }
    for (const Polygon& part : split(polygon, knife.from, left_of(knife), tolerance_)) {
      cut(part, segments, parts);
    }
  }

 private:
  Vec3 heights(const Triangle& other) const {
    Vec3 height;
    for (int i = 0; i < 3; ++i) {
      const double exact = dot(other[i] - face_.a, normal_);
      height[i] = std::abs(exact) <= tolerance_ ? 0 : exact;
    }
    return height;
  }

  Vec3 left_of(const Segment& segment) const {
    return normalized(cross(normal_, segment.to - segment.from));
  }

  /// Whether a fair share of the segments lies wholly on each side of a line.
  bool halves(const Segment& line, const std::vector<Segment>& segments) const {
    const Vec3 left = left_of(line);
    const auto count_beyond = [&](double sign) {
      return std::ranges::count_if(segments, [&](const Segment& segment) {
        return sign * dot(segment.from - line.from, left) > 2 * tolerance_ &&
               sign * dot(segment.to - line.from, left) > 2 * tolerance_;
      });
    };
    return 8 * std::min(count_beyond(1), count_beyond(-1)) > std::ssize(segments);
  }

  bool divides(const Segment& segment, const Polygon& polygon) const {
    const Vec3 left = left_of(segment);
    const auto beyond = [&](double sign) {
      return std::ranges::any_of(
          polygon, [&](Vec3 p) { return sign * dot(p - segment.from, left) > tolerance_; });
    };
    return beyond(1) && beyond(-1) && enters(segment, polygon, 0);
  }

  Triangle face_;
  Vec3 normal_;
  double tolerance_;
};

/// What the rest of the surface does to one face.
struct Contacts {
  std::vector<Segment> segments;
  /// Earlier faces in the same plane, which may hide parts of this one.
  std::vector<Triangle> covers;
};

/// Finds contacts between patches. Taking a smooth patch not to cross itself saves nearly all the
/// work, and keeps the long thin triangles of a fan from being tried against each other.
class ContactSearch {
 public:
  explicit ContactSearch(const Surface& surface) : surface_(surface), patch_(surface.faces.size()) {
    for (const std::vector<int>& patch : surface.smooth_patches()) {
      for (const int face : patch) patch_[face] = patch.front();
    }
    std::vector<Box> boxes(surface.faces.size());
    for (int face = 0; face < surface.face_count(); ++face) {
      boxes[face] = box_of(surface.triangle(face));
    }
    tree_ = build_tree(boxes);
    sole_patch_.resize(tree_.nodes.size());
    for (Index i = std::ssize(tree_.nodes) - 1; i >= 0; --i) {
      const TreeNode& node = tree_.nodes[i];
      const auto below = [&](int k) {
        return node.count > 0 ? patch_[tree_.order[node.first + k]] : sole_patch_[node.first + k];
      };
      sole_patch_[i] = below(0);
      for (int k = 1; k < (node.count > 0 ? node.count : 2); ++k) {
        if (below(k) != below(0)) sole_patch_[i] = -1;
      }
    }
  }

  Contacts contacts(int face, const FacePlane& plane, const Polygon& outline) const {
    const Box box = box_of(surface_.triangle(face));
    const double limit = surface_.tolerance * surface_.tolerance;
    Contacts found;
    const auto add = [&](const Segment& segment) {
      if (plane.enters(segment, outline, surface_.tolerance)) found.segments.push_back(segment);
    };
    const auto gap = [&](int node) {
      return sole_patch_[node] == patch_[face] ? infinity : squared_gap(tree_.nodes[node].box, box);
    };
    walk_tree(view_of(tree_.nodes), limit, gap, [&](int place) {
      const int other = tree_.order[place];
      if (patch_[other] == patch_[face]) return;
      const Triangle triangle = surface_.triangle(other);
      if (squared_gap(box_of(triangle), box) > limit) return;
      if (neighbours(face, other)) return;
      add(plane.trace(triangle));
      const std::array held{plane.may_hold(triangle.a), plane.may_hold(triangle.b),
                            plane.may_hold(triangle.c)};
      const bool coplanar = held[0] && held[1] && held[2] && plane.is_parallel_to(triangle);
      if (coplanar && other > face) return;
      if (coplanar) found.covers.push_back(triangle);
      for (int k = 0; k < 3; ++k) {
        // A cover matters only where it ends. Where it bends away, the next face leaves the mark.
        if (coplanar && surface_.twin[3 * other + k] >= 0) continue;
        if (held[k] && held[(k + 1) % 3]) add({triangle[k], triangle[(k + 1) % 3]});
      }
    });
    return found;
  }

 private:
  bool neighbours(int face, int other) const {
    const auto edges = surface_.twin.begin() + 3 * Index{face};
    return std::any_of(edges, edges + 3, [&](int twin) { return twin >= 0 && twin / 3 == other; });
  }

  const Surface& surface_;
  std::vector<int> patch_;
  BoxTree tree_;
  /// For each node, the patch that all its faces belong to, or -1.
  std::vector<int> sole_patch_;
};

bool is_hidden(const Polygon& part, const std::vector<Triangle>& covers, double tolerance) {
  Vec3 offset;
  for (const Vec3 corner : part) offset = offset + (1.0 / part.size()) * (corner - part[0]);
  const Vec3 centre = part[0] + offset;
  return std::ranges::any_of(covers, [&](const Triangle& cover) {
    // Dropping a sliver that lies just beside its cover would open a crack.
    const Vec3 apart = closest_point(cover, centre) - centre;
    const double beside = norm(cross(apart, normalized(area_vector(cover))));
    return norm(apart) <= tolerance && beside <= tolerance / 8;
  });
}

void adjoin(Fragments& fragments, int a, int b, bool wound_alike) {
  fragments.adjoining.emplace_back(2 * a, 2 * b + (wound_alike ? 0 : 1));
  fragments.adjoining.emplace_back(2 * a + 1, 2 * b + (wound_alike ? 1 : 0));
}

void sort_into_tree(Fragments& fragments) {
  BoxTree tree = build_tree(fragments.triangles);
  fragments.triangles = tree.in_order(fragments.triangles);
  fragments.cap = tree.in_order(fragments.cap);
  fragments.watertight = tree.in_order(fragments.watertight);
  std::vector<int> place(tree.order.size());
  for (int i = 0; i < std::ssize(place); ++i) place[tree.order[i]] = i;
  const auto moved = [&](int side) { return 2 * place[side / 2] + side % 2; };
  for (auto& pair : fragments.adjoining) pair = {moved(pair.first), moved(pair.second)};
  fragments.nodes = std::move(tree.nodes);
}

}  // namespace

Fragments cut_into_fragments(const Surface& surface) {
  const ContactSearch search(surface);
  const std::vector<bool> watertight = surface.watertight_faces();
  Fragments fragments{.tolerance = surface.tolerance};
  // The fragment at each edge, if it is a whole face and nothing else touches it there.
  std::vector<int> at_edge(surface.twin.size(), -1);

  for (int face = 0; face < surface.face_count(); ++face) {
    const Triangle triangle = surface.triangle(face);
    const Polygon outline{triangle.a, triangle.b, triangle.c};
    const FacePlane plane(triangle, surface.tolerance);
    const Contacts contacts = search.contacts(face, plane, outline);
    std::vector<Polygon> parts;
    plane.cut(outline, contacts.segments, parts);

    for (const Polygon& part : parts) {
      if (is_hidden(part, contacts.covers, surface.tolerance)) continue;
      const int first = static_cast<int>(fragments.triangles.size());
      for (int i = 0; i + 2 < std::ssize(part); ++i) {
        fragments.triangles.push_back({part[0], part[i + 1], part[i + 2]});
        fragments.cap.push_back(surface.cap[face]);
        fragments.watertight.push_back(watertight[face]);
        if (i > 0) adjoin(fragments, first, first + i, true);
      }
      if (parts.size() > 1) continue;
      for (int k = 0; k < 3; ++k) at_edge[3 * face + k] = first;
      for (const Segment& segment : contacts.segments) {
        at_edge[3 * face + plane.edge_along(segment)] = -1;
      }
    }
  }

  for (int edge = 0; edge < std::ssize(at_edge); ++edge) {
    const int twin = surface.twin[edge];
    if (twin > edge && at_edge[edge] >= 0 && at_edge[twin] >= 0) {
      adjoin(fragments, at_edge[edge], at_edge[twin], surface.wound_alike(edge));
    }
  }
  sort_into_tree(fragments);
  return fragments;
}

}  // namespace grainpack
