// A cap too many seldom does harm: one that lies within a region, in the open air or on a wall is
// dropped later. So the first try spans every loop that may be a rim, and suits most meshes. If it
// leaves a hollow open, or shuts in air beside a wall, the second spans only the plain rims, and
// then the mouths of the hollows that remain.
#include "dem/mesh/caps.hpp"

#include <utility>

#include "dem/mesh/mouths.hpp"
#include "dem/mesh/rims.hpp"

namespace grainpack {
namespace {

/// The cap gets vertices of its own, so that the wall's faces stay each other's neighbours.
void add_cap(Surface& surface, const Polygon& outline, int number) {
  const auto ears = triangulate(outline);
  const auto triangle = [&](const std::array<int, 3>& ear) {
    return Triangle{outline[ear[0]], outline[ear[1]], outline[ear[2]]};
  };
  // A cap with upright or overturned parts may cross itself. Its triangles are left loose, since
  // only those that are not neighbours get cut where they cross.
  constexpr double upright_cosine = 0.1;
  const Vec3 normal = normalized(spanned_area(outline));
  const bool loose = std::ranges::any_of(ears, [&](const std::array<int, 3>& ear) {
    return !thinner_than(triangle(ear), 10 * surface.tolerance) &&
           dot(normalized(area_vector(triangle(ear))), normal) < upright_cosine;
  });
  const int first = static_cast<int>(surface.vertices.size());
  if (!loose) surface.vertices.insert(surface.vertices.end(), outline.begin(), outline.end());
  for (const std::array<int, 3>& ear : ears) {
    if (norm(area_vector(triangle(ear))) < surface.tolerance * surface.tolerance) continue;
    std::array<int, 3> face{};
    for (int k = 0; k < 3; ++k) {
      face[k] = loose ? static_cast<int>(surface.vertices.size()) : first + ear[k];
      if (loose) surface.vertices.push_back(outline[ear[k]]);
    }
    surface.faces.push_back(face);
    surface.cap.push_back(number);
  }
}

/// For openings that have no rim: rounded lips, troughs, and boxes built of separate plates.
void add_bounding_box(Surface& surface) {
  Box box;
  for (int face = 0; face < surface.face_count(); ++face) box.include(surface.triangle(face));
  for (int number = 0; number < box_caps; ++number) {
    const int axis = number / 2;
    Polygon outline{box.low, box.low, box.high, box.high};
    outline[1][(axis + 1) % 3] = box.high[(axis + 1) % 3];
    outline[3][(axis + 1) % 3] = box.low[(axis + 1) % 3];
    for (Vec3& corner : outline) corner[axis] = (number % 2 == 0 ? box.low : box.high)[axis];
    add_cap(surface, outline, number);
  }
}

Regions regions_with(Surface surface, const std::vector<Polygon>& outlines, bool boxed = false) {
  const int own_faces = surface.face_count();
  int number = box_caps;
  for (const Polygon& outline : outlines) add_cap(surface, outline, number++);
  if (boxed) add_bounding_box(surface);
  if (surface.face_count() > own_faces) surface.pair_edges();
  return Regions(surface);
}

/// Air between a wall and a needless cap has the cap for nearly half its surface. A cup as deep as
/// it is wide has a sixth.
bool is_pocket(const Regions& regions, const Region& region) {
  return &region != &regions.all().front() && region.capped_area > region.area / 4;
}

/// What tries are compared by.
double sealed_volume(const Regions& regions) {
  double volume = 0;
  for (const Region& region : regions.all()) {
    if (!is_pocket(regions, region)) volume += region.volume;
  }
  return volume;
}

bool has_pockets(const Regions& regions) {
  return std::ranges::any_of(regions.all(), [&](const Region& r) { return is_pocket(regions, r); });
}

/// The volume of the open hollows, over that of the widest region.
double open_share(const Regions& regions) {
  if (regions.all().empty()) return infinity;
  return regions.unsealed_volume() / regions.all().front().volume;
}

/// An open share under this is not worth a second try.
constexpr double least_open_share = 0.01;
/// Two ways to span a bent rim seal about the same volume. A try is better only by this factor.
constexpr double clear_gain = 1.1;

/// `rimmed` are the regions that `rims` give.
Regions with_mouths(Regions rimmed, const Surface& surface, const std::vector<Polygon>& rims) {
  if (open_share(rimmed) < least_open_share) return rimmed;
  const auto mouths = find_mouths(rimmed);
  const double before = sealed_volume(rimmed);
  Regions best = std::move(rimmed);
  for (std::size_t i = 0; i < mouths.size(); ++i) {
    if (mouths[i].empty() || (i > 0 && mouths[i] == mouths[i - 1])) continue;
    std::vector<Polygon> outlines = rims;
    outlines.insert(outlines.end(), mouths[i].begin(), mouths[i].end());
    Regions regions = regions_with(surface, outlines);
    const double to_beat = clear_gain * (sealed_volume(best) - before);
    if (sealed_volume(regions) - before > to_beat) best = std::move(regions);
  }
  return best;
}

Regions best_try(const Surface& surface, std::optional<Vec3> inside) {
  std::vector<Polygon> rims;
  std::vector<Polygon> plain_rims;
  bool branching = false;
  for (const Rim& rim : find_rims(surface)) {
    rims.push_back(rim.corners);
    if (rim.kind == Rim::plain) plain_rims.push_back(rim.corners);
    branching = branching || rim.kind == Rim::branching;
  }
  const auto misses_point = [&](const Regions& regions) {
    return inside && regions.region_at(*inside) == Regions::outside;
  };

  Regions first = regions_with(surface, rims);
  const double open = open_share(first);
  const bool boxed = first.all().empty() || (inside ? misses_point(first) : open > 0.25);
  const bool all_plain = plain_rims.size() == rims.size();
  const bool needless_caps = !boxed && !all_plain && has_pockets(first);
  if (!boxed && !branching && !needless_caps && open < least_open_share) return first;

  Regions second =
      with_mouths(all_plain ? first : regions_with(surface, plain_rims), surface, plain_rims);
  if (boxed) first = regions_with(surface, rims, true);

  if (misses_point(first) != misses_point(second)) {
    return misses_point(first) ? std::move(second) : std::move(first);
  }
  // The second try must seal more, unless the first is suspect. Cuts move a volume by less than
  // the share that makes a draw.
  constexpr double draw = 1e-4;
  const double needed = branching       ? 1 / clear_gain
                        : needless_caps ? 1 - draw
                                        : 1 + least_open_share;
  const bool better = sealed_volume(second) > needed * sealed_volume(first);
  return better ? std::move(second) : std::move(first);
}

}  // namespace

Regions capped_regions(std::vector<Triangle> triangles, std::optional<Vec3> inside) {
  const std::optional<double> wider = tolerance_for_decimals(triangles);
  const Surface surface = weld(triangles, tolerance_for(box_of(triangles)));
  // A large mesh needs the memory.
  if (!wider) triangles = std::vector<Triangle>();
  Regions fine = best_try(surface, inside);
  if (!wider) return fine;

  // With few decimals, faces that were drawn in one plane weave through each other, and regions
  // leak or merge. The wider tolerance mends that, but may lose slivers.
  Regions coarse = best_try(weld(triangles, *wider), inside);
  if (sealed_volume(fine) >= (1 + least_open_share) * sealed_volume(coarse)) return fine;
  const bool agree = fine.all().size() == coarse.all().size() &&
                     std::abs(fine.all()[0].volume / coarse.all()[0].volume - 1) < least_open_share;
  return agree ? std::move(fine) : std::move(coarse);
}

}  // namespace grainpack
