#include "dem/mesh/cavity.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "dem/mesh/caps.hpp"
#include "dem/mesh/cavity_view.hpp"
#include "dem/mesh/polygon.hpp"
#include "dem/mesh/regions.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/limits.hpp"

namespace grainpack {
namespace {

/// The most regions or openings that a message lists.
constexpr int most_listed = 4;

/// As `--inside` takes it, to a hundredth of `scale`.
std::string to_text(Vec3 point, double scale) {
  const double step = std::pow(10, std::floor(std::log10(scale)) - 2);
  // Adding 0 turns -0 into 0.
  const auto rounded = [&](double x) { return step * std::round(x / step) + 0.0; };
  return fmt::format("{:.14g},{:.14g},{:.14g}", rounded(point.x), rounded(point.y),
                     rounded(point.z));
}

/// How to ask for each of the largest regions but one.
std::string choices(const Regions& regions, const Region* except = nullptr) {
  std::vector<const Region*> listed;
  for (const Region& region : regions.all()) {
    if (&region != except) listed.push_back(&region);
  }
  std::ranges::stable_sort(listed, std::greater(), &Region::volume);
  std::vector<std::string> items;
  for (const Region* region : listed) {
    if (items.size() == most_listed) break;
    items.push_back(fmt::format("--inside {} (volume {:.6g})",
                                to_text(regions.point_in(*region), region->width()),
                                region->volume));
  }
  return fmt::format("{}", fmt::join(items, " or "));
}

int region_around(const Regions& regions, Vec3 point) {
  const std::optional<int> region = regions.region_at(point);
  if (region && region != Regions::outside) return *region;
  throw InputError(fmt::format("--inside {},{},{} lies {}; pass {}", point.x, point.y, point.z,
                               region ? "in no region that the mesh encloses" : "on a wall",
                               choices(regions)));
}

/// A cavity is wider than the walls around it and the obstacles in it. Throws unless the widest
/// region wins clearly.
int evident_region(const Regions& regions) {
  const std::vector<Region>& all = regions.all();
  const Region& widest = all.front();
  // A region with a mouth of its own is a vessel, whatever stands around it.
  const bool has_mouth = widest.capped_area > 0.05 * widest.area;
  if (!has_mouth && regions.unsealed_volume() > widest.volume) {
    throw InputError(fmt::format(
        "the mesh looks like a wall around a hollow whose openings cannot be capped; close them "
        "in CAD, or export the volume to be filled; to fill what it encloses, pass {}",
        choices(regions)));
  }
  std::vector<bool> adjacent(all.size());
  for (const int side : widest.sides) {
    const int behind = regions.region_of(side ^ 1);
    if (behind != Regions::outside) adjacent[behind] = true;
  }
  for (std::size_t i = 1; i < all.size(); ++i) {
    const double width = all[i].width() / widest.width();
    const double volume = all[i].volume / widest.volume;
    // What does not touch the cavity is neither its wall nor its obstacle, but another chamber.
    if (width > 0.75 || volume > 4 || (!adjacent[i] && width > 0.4 && volume > 0.05)) {
      throw InputError(
          fmt::format("the mesh encloses {} regions, and it is unclear which to fill; pass {}",
                      all.size(), choices(regions)));
    }
  }
  return 0;
}

/// A body's material borders all of its surface, and a bore or a hollow only a part.
int material_region(const Regions& regions) {
  const auto own_area = [](const Region& region) { return region.area - region.capped_area; };
  return static_cast<int>(std::ranges::max_element(regions.all(), {}, own_area) -
                          regions.all().begin());
}

struct Opening {
  double area = 0;
  Box box;
  std::vector<std::size_t> walls;
};

/// The largest first.
std::vector<Opening> ranked(const std::map<int, Opening>& by_cap) {
  std::vector<Opening> openings;
  openings.reserve(by_cap.size());
  for (const auto& [cap, opening] : by_cap) openings.push_back(opening);
  std::ranges::stable_sort(openings, std::greater(), &Opening::area);
  return openings;
}

std::string describe(const std::vector<Opening>& openings, double scale) {
  std::vector<std::string> items;
  for (const Opening& opening : openings) {
    if (items.size() == most_listed) break;
    items.push_back(
        fmt::format("area {:.4g} at {}", opening.area, to_text(opening.box.centre(), scale)));
  }
  return fmt::format("capped {} opening{}: {}{}", openings.size(), openings.size() > 1 ? "s" : "",
                     fmt::join(items, "; "), openings.size() > items.size() ? "; ..." : "");
}

Cavity walls_of(const Regions& regions, int chosen) {
  const Fragments& fragments = regions.fragments();
  const Region& region = regions.all()[chosen];
  Cavity cavity{.margin = 4 * fragments.tolerance, .volume = region.volume};
  std::map<int, Opening> by_cap;
  for (const int side : region.sides) {
    const int cap = fragments.cap[side / 2];
    const bool two_sided = regions.region_of(side ^ 1) == chosen;
    if (two_sided && (cap >= 0 || side % 2 == 1)) continue;
    cavity.walls.push_back(fragments.facing(side));
    cavity.two_sided.push_back(two_sided ? 1 : 0);
    if (cap < 0) continue;
    Opening& opening = by_cap[cap];
    opening.area += norm(area_vector(cavity.walls.back()));
    opening.box.include(cavity.walls.back());
    opening.walls.push_back(cavity.walls.size() - 1);
  }
  if (const std::vector<Opening> openings = ranked(by_cap); !openings.empty()) {
    cavity.notes.push_back(describe(openings, region.width()));
    cavity.openings.resize(cavity.walls.size());
    for (int k = 0; k < std::ssize(openings); ++k) {
      for (const std::size_t wall : openings[k].walls) cavity.openings[wall] = k + 1;
    }
  }
  arrange_walls(cavity);
  cavity.bounds = {.low = cavity.nodes.front().box.low, .high = cavity.nodes.front().box.high};
  return cavity;
}

CellGrid grid_over(const Domain& bounds) {
  // More cells take longer to classify than they save on a million points.
  constexpr double most_cells = 65536;
  const Vec3 extent = bounds.extent();
  CellGrid grid{.low = bounds.low, .spacing = norm(extent) / most_cells};
  const auto count = [&](int axis) { return std::floor(extent[axis] / grid.spacing) + 1; };
  while (count(0) * count(1) * count(2) > most_cells) grid.spacing *= 1.05;
  for (int axis = 0; axis < 3; ++axis) grid.counts[axis] = static_cast<int>(count(axis));
  return grid;
}

std::vector<CellKind> classify_cells(const CavityView& cavity) {
  const CellGrid& grid = cavity.grid;
  const double reach = std::sqrt(0.75) * grid.spacing + cavity.margin;
  std::vector<CellKind> cells;
  for (int z = 0; z < grid.counts[2]; ++z) {
    for (int y = 0; y < grid.counts[1]; ++y) {
      // No wall lies between two clear cells in a row, so one ray serves for a whole run.
      CellKind kind = CellKind::near_wall;
      for (int x = 0; x < grid.counts[0]; ++x) {
        const Vec3 centre = grid.low + grid.spacing * Vec3{x + 0.5, y + 0.5, z + 0.5};
        if (cavity.distance(centre, reach) < reach) {
          kind = CellKind::near_wall;
        } else if (kind == CellKind::near_wall) {
          kind = cavity.sees_inner_side(centre) ? CellKind::inside : CellKind::outside;
        }
        cells.push_back(kind);
      }
    }
  }
  return cells;
}

void check_size(const std::vector<Triangle>& triangles) {
  const double size = triangles.empty() ? 0 : norm(box_of(triangles).extent());
  if (limits::least_length <= size && size <= limits::most_length) return;
  throw InputError(
      fmt::format("the mesh measures {:g} across, not {:g} to {:g}; check it, and --mesh-unit",
                  size, limits::least_length, limits::most_length));
}

Regions enclosed_regions(std::vector<Triangle> triangles, std::optional<Vec3> inside) {
  check_size(triangles);
  Regions regions = capped_regions(std::move(triangles), inside);
  if (regions.all().empty()) {
    throw InputError(
        "the mesh encloses nothing, even with its openings capped; close the gaps between its "
        "parts in CAD, or export the volume to be filled");
  }
  return regions;
}

/// A bore is open, and has nothing but material round it.
bool is_bore(const Regions& regions, const Region& region) {
  return region.capped_area > 0 && std::ranges::none_of(region.sides, [&](int side) {
           return regions.fragments().cap[side / 2] < 0 &&
                  regions.region_of(side ^ 1) == Regions::outside;
         });
}

}  // namespace

void arrange_walls(Cavity& cavity) {
  BoxTree tree = build_tree(cavity.walls);
  cavity.walls = tree.in_order(cavity.walls);
  cavity.two_sided = tree.in_order(cavity.two_sided);
  if (!cavity.openings.empty()) cavity.openings = tree.in_order(cavity.openings);
  cavity.nodes = std::move(tree.nodes);
}

double volume_below(const Cavity& cavity, int up, double height) {
  // The divergence theorem along a level axis, to which the lid adds nothing.
  const int level = (up + 1) % 3;
  Vec3 lid = cavity.nodes.front().box.centre();
  lid[up] = cavity.bounds.low[up] + height;
  double volume = 0;
  for (std::size_t i = 0; i < cavity.walls.size(); ++i) {
    if (cavity.two_sided[i] != 0) continue;
    const Triangle& wall = cavity.walls[i];
    const Polygon part =
        split({wall.a - lid, wall.b - lid, wall.c - lid}, {}, unit_vector(up), 0)[0];
    for (std::size_t k = 2; k < part.size(); ++k) {
      const Triangle piece{part[0], part[k - 1], part[k]};
      volume -= centroid(piece)[level] * area_vector(piece)[level];
    }
  }
  return volume;
}

Cavity find_cavity(std::vector<Triangle> triangles, const CavityOptions& options) {
  const Regions regions = enclosed_regions(std::move(triangles), options.inside);
  const int chosen = options.inside     ? region_around(regions, *options.inside)
                     : options.is_solid ? material_region(regions)
                                        : evident_region(regions);

  Cavity cavity = walls_of(regions, chosen);
  const std::size_t others = regions.all().size() - 1;
  const auto is_other_part = [&](const Region& region) {
    return &region != &regions.all()[chosen] && region.capped_area == 0;
  };
  if (!options.inside && options.is_solid && std::ranges::any_of(regions.all(), is_other_part)) {
    cavity.notes.push_back(
        fmt::format("it encloses several regions, and the grain is the one with the most surface; "
                    "for another, pass {}",
                    choices(regions, &regions.all()[chosen])));
  } else if (!options.inside && !options.is_solid && others > 0) {
    cavity.notes.push_back(
        fmt::format("left {} narrower region{} empty, as wall or obstacle; to fill one, pass {}",
                    others, others > 1 ? "s" : "", choices(regions, &regions.all()[chosen])));
  }
  if (options.fill_height && *options.fill_height < cavity.bounds.extent()[options.up]) {
    cavity.volume = volume_below(cavity, options.up, *options.fill_height);
  }
  cavity.grid = grid_over(cavity.bounds);
  cavity.cells = classify_cells(view(cavity));
  return cavity;
}

std::vector<Cavity> find_solids(std::vector<Triangle> triangles) {
  const Regions regions = enclosed_regions(std::move(triangles), std::nullopt);
  std::vector<Cavity> solids;
  for (int k = 0; k < std::ssize(regions.all()); ++k) {
    if (is_bore(regions, regions.all()[k])) continue;
    Cavity solid = walls_of(regions, k);
    solid.openings.clear();
    solids.push_back(restored(solid, solid.bounds, solid.margin, solid.volume));
  }
  return solids;
}

Cavity restored(Cavity walls, const Domain& bounds, double margin, double volume) {
  arrange_walls(walls);
  walls.bounds = bounds;
  walls.margin = margin;
  walls.volume = volume;
  // One cell leaves every point in the bounds to a ray.
  walls.grid = {.low = bounds.low, .spacing = norm(bounds.extent()), .counts = {1, 1, 1}};
  walls.cells = {CellKind::near_wall};
  return walls;
}

}  // namespace grainpack
