// Two sides face the same region if they adjoin, or if a ray from one meets the other. Rays can
// miss a link, so a group of sides counts as a region only once it is seen to be closed.
#include "dem/mesh/regions.hpp"

#include <bitset>
#include <numbers>
#include <random>

#include "dem/mesh/disjoint_sets.hpp"
#include "dem/mesh/surface.hpp"

namespace grainpack {
namespace {

/// Casts rays among the fragments. Their chance directions are the same in every run.
class RayCaster {
 public:
  explicit RayCaster(const Fragments& fragments) : fragments_(fragments) {}

  double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }
  int any_of(const std::vector<int>& sides) { return sides[random_() % sides.size()]; }

  Vec3 any_direction() {
    const double z = 2 * uniform() - 1;
    const double angle = 2 * std::numbers::pi * uniform();
    const double radius = std::sqrt(1 - z * z);
    return {radius * std::cos(angle), radius * std::sin(angle), z};
  }

  /// From anywhere on a side, with directions spread as diffuse light is.
  Ray leaving(int side) {
    const Triangle t = fragments_.facing(side);
    const double along = std::sqrt(uniform());
    const Vec3 origin = t.a + along * (t.b - t.a + uniform() * (t.c - t.b));
    return {origin, normalized(normalized(area_vector(t)) + 0.99 * any_direction()), side / 2};
  }

  /// Cuts are placed only to within the tolerance, hence the margin.
  Hit cast(const Ray& ray) const {
    return grainpack::cast(ray, view_of(fragments_.nodes), view_of(fragments_.triangles),
                           1.1 * fragments_.tolerance);
  }

 private:
  const Fragments& fragments_;
  std::mt19937_64 random_;
};

int side_of(const Hit& hit) { return 2 * hit.triangle + (hit.front ? 0 : 1); }

/// The region, if the sides enclose one. By the divergence theorem, the normals of a closed surface
/// sum to zero, and their moments give the same volume along every axis and nothing across.
std::optional<Region> enclosed_by(const Fragments& fragments, const std::vector<int>& sides) {
  const Vec3 origin = fragments.facing(sides.front()).a;
  Box box;
  Vec3 normals;
  std::array<Vec3, 3> moments;
  double area = 0;
  for (const int side : sides) {
    const Triangle t = fragments.facing(side);
    const Vec3 outward = area_vector(flipped(t));
    const Vec3 place = centroid({t.a - origin, t.b - origin, t.c - origin});
    box.include(t);
    area += norm(outward);
    normals = normals + outward;
    for (int axis = 0; axis < 3; ++axis) moments[axis] = moments[axis] + place[axis] * outward;
  }
  // Slivers too thin for any ray to leave are missing from the sums. Those of a flat end spoil the
  // volume along one axis only, hence the median.
  const double volume = std::clamp(moments[0].x, std::min(moments[1].y, moments[2].z),
                                   std::max(moments[1].y, moments[2].z));
  const double cracks = 30 * fragments.tolerance * std::sqrt(area);
  bool closed = volume > 2 * fragments.tolerance * area && norm(normals) <= cracks;
  for (int axis = 0; axis < 3; ++axis) {
    const double defect = norm(moments[axis] - volume * unit_vector(axis));
    closed = closed && defect <= cracks * norm(box.extent());
  }
  return closed ? std::optional(Region{sides, volume, area}) : std::nullopt;
}

/// A watertight shell always parts two regions. A group on both of its sides comes of a false link,
/// and would have the grains fill a wall or an obstacle.
bool straddles_a_solid(const Fragments& fragments, const std::vector<int>& sides) {
  return std::ranges::any_of(sides, [&](int side) {
    return fragments.watertight[side / 2] && std::ranges::binary_search(sides, side ^ 1);
  });
}

/// Groups the sides by the space that they face.
class SideGroups {
 public:
  explicit SideGroups(const Fragments& fragments)
      : fragments_(fragments), sky_(fragments.side_count()), groups_(sky_ + 1), rays_(fragments) {
    for (const auto& [a, b] : fragments.adjoining) groups_.join(a, b);
  }

  /// The groups that have no link to the open air.
  std::vector<std::vector<int>> sheltered() {
    std::vector<std::vector<int>> groups = groups_.sets();
    std::erase_if(groups, [&](const std::vector<int>& sides) { return sides.back() == sky_; });
    return groups;
  }

  /// Casts up to `count` rays from each group that is not yet closed.
  void link_by_rays(Index count) {
    for (const std::vector<int>& sides : sheltered()) {
      if (enclosed_by(fragments_, sides)) continue;
      for (Index i = 0; i < std::min(count, 32 * std::ssize(sides)); ++i) {
        const int side = rays_.any_of(sides);
        // No ray from a sliver could be certain, and a fine rim has thousands.
        if (thinner_than(fragments_.facing(side), 3 * fragments_.tolerance)) continue;
        const Hit hit = rays_.cast(rays_.leaving(side));
        if (hit.certain) groups_.join(side, hit.triangle < 0 ? sky_ : side_of(hit));
      }
    }
  }

  /// The bounding box also shuts in the air around a mesh. That air lies against more of the box,
  /// in area or in faces, than the hollow of a cup, a tube or a trough does.
  void release_air_in_box() {
    for (const std::vector<int>& sides : sheltered()) {
      std::bitset<box_caps> faces;
      double excess = 0;
      for (const int side : sides) {
        const int cap = fragments_.cap[side / 2];
        const bool on_box = 0 <= cap && cap < box_caps;
        if (on_box) faces.set(cap);
        excess += (on_box ? 1 : -1) * norm(area_vector(fragments_.facing(side)));
      }
      if (faces.count() > 3 || excess > 0) groups_.join(sides.front(), sky_);
    }
  }

  /// A cap is needed only where it keeps out the open air.
  void open_inner_caps() {
    for (int front = 0; front < sky_; front += 2) {
      const int air = groups_.find(sky_);
      if (fragments_.cap[front / 2] >= 0 && groups_.find(front) != air &&
          groups_.find(front + 1) != air) {
        groups_.join(front, front + 1);
      }
    }
  }

 private:
  const Fragments& fragments_;
  /// One more member, which rays that escape are linked to.
  int sky_;
  DisjointSets groups_;
  RayCaster rays_;
};

}  // namespace

Regions::Regions(const Surface& surface)
    : fragments_(cut_into_fragments(surface)), region_of_(fragments_.side_count(), outside) {
  SideGroups groups(fragments_);
  for (const Index rays : {2, 16, 128, 1024, 1024}) groups.link_by_rays(rays);
  groups.release_air_in_box();
  groups.open_inner_caps();

  for (const std::vector<int>& sides : groups.sheltered()) {
    if (straddles_a_solid(fragments_, sides)) continue;
    if (auto region = enclosed_by(fragments_, sides)) regions_.push_back(*std::move(region));
  }
  for (Region& region : regions_) {
    for (const int side : region.sides) {
      if (fragments_.cap[side / 2] < 0) continue;
      const double area = norm(area_vector(fragments_.facing(side)));
      if (std::ranges::binary_search(region.sides, side ^ 1)) {
        region.area -= area;
      } else {
        region.capped_area += area;
      }
    }
  }
  std::ranges::stable_sort(regions_, std::greater(), &Region::width);
  for (int i = 0; i < std::ssize(regions_); ++i) {
    for (const int side : regions_[i].sides) region_of_[side] = i;
  }
}

std::optional<int> Regions::region_at(Vec3 point) const {
  RayCaster rays(fragments_);
  std::optional<int> region;
  for (int i = 0; i < 64; ++i) {
    // A step aside, since the point may lie on a cap that has been opened.
    const Vec3 direction = rays.any_direction();
    const Hit hit = rays.cast({point + 8 * fragments_.tolerance * direction, direction});
    if (!hit.certain) continue;
    const int seen = hit.triangle < 0 ? outside : region_of(side_of(hit));
    if (region && region != seen) return std::nullopt;
    region = seen;
  }
  return region;
}

Vec3 Regions::point_in(const Region& region) const {
  RayCaster rays(fragments_);
  Vec3 best;
  double most_room = 0;
  for (int i = 0; i < 256; ++i) {
    const Ray ray = rays.leaving(rays.any_of(region.sides));
    const Hit hit = rays.cast(ray);
    if (!hit.certain || hit.triangle < 0) continue;
    const Vec3 middle = ray.origin + 0.5 * hit.distance * ray.direction;
    const double room =
        distance_to(middle, hit.distance, view_of(fragments_.nodes), view_of(fragments_.triangles));
    if (room > most_room) best = middle;
    most_room = std::max(most_room, room);
  }
  return best;
}

double Regions::unsealed_volume() const {
  const auto outer_area = [&](int side) {
    return region_of(side) == outside ? norm(area_vector(fragments_.facing(side))) : 0;
  };
  double area = 0;
  for (int side = 0; side < fragments_.side_count(); ++side) area += outer_area(side);

  // Cauchy's formula again, for the lines that have a wall at both ends.
  const double area_per_ray = area / 2048;
  RayCaster rays(fragments_);
  double volume = 0;
  double due = 0;
  for (int side = 0; side < fragments_.side_count(); ++side) {
    for (due += outer_area(side); due > area_per_ray; due -= area_per_ray) {
      const Hit hit = rays.cast(rays.leaving(side));
      if (hit.triangle >= 0) volume += area_per_ray * hit.distance / 4;
    }
  }
  return volume;
}

}  // namespace grainpack
