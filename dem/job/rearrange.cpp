#include "dem/job/rearrange.hpp"

#include <iterator>
#include <utility>

namespace grainpack {
namespace {

/// A vector in whole periods, and 0 along the axes that have walls.
Vec3 whole_periods(const Domain& cell, Vec3 vector) {
  for (int axis = 0; axis < 3; ++axis)
    vector[axis] = cell.periodic[axis] ? std::round(vector[axis] / cell.extent()[axis]) : 0;
  return vector;
}

Vec3 moved_by_periods(const Domain& cell, Vec3 point, Vec3 periods) {
  for (int axis = 0; axis < 3; ++axis) point[axis] += periods[axis] * cell.extent()[axis];
  return point;
}

/// From where a row is wrapped to where it joins its body.
Vec3 periods_to_body(const Packing& packing, Index row) {
  return whole_periods(packing.container.bounds, packing.whole(packing.body_place(row)).position -
                                                     packing.grains[row].position);
}

/// The copies of a cell, numbered along x first. Their places are in periods, and wrap around.
struct Tiles {
  std::array<Index, 3> copies;

  Index count() const { return copies[0] * copies[1] * copies[2]; }
  Vec3 place_of(Index tile) const {
    Vec3 place;
    for (int axis = 0; axis < 3; tile /= copies[axis++])
      place[axis] = static_cast<double>(tile % copies[axis]);
    return place;
  }
  Index at(Vec3 place) const {
    Index tile = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const Index rest = static_cast<Index>(place[axis]) % copies[axis];
      tile = tile * copies[axis] + (rest + copies[axis]) % copies[axis];
    }
    return tile;
  }
};

struct IdRange {
  std::uint64_t least = UINT64_MAX;
  std::uint64_t most = 0;

  void include(std::uint64_t id) { *this = {std::min(least, id), std::max(most, id)}; }
  std::uint64_t width() const { return most - least + 1; }
};

/// Of the rows, and of the bodies.
std::array<IdRange, 2> id_ranges(const Packing& packing) {
  std::array<IdRange, 2> ranges;
  for (Index row = 0; row < packing.count(); ++row) {
    ranges[0].include(packing.ids[row]);
    ranges[1].include(packing.bodies.empty() ? packing.ids[row]
                                             : packing.bodies[packing.body_of[row]].id);
  }
  return ranges;
}

/// A contact across a face of the cell now joins two copies.
std::vector<Traction> tiled_tractions(const Packing& packing, const Tiles& tiles) {
  std::vector<Traction> all;
  all.reserve(packing.tractions.size() * tiles.count());
  for (const Traction& own : packing.tractions) {
    const Grain& first = packing.grains[own.first];
    const Grain& second = packing.grains[own.second];
    const Vec3 touched = first.position - (first.radius + second.radius) * widened(own.normal);
    const Vec3 onward = own.first == own.second ? Vec3{}
                                                : periods_to_body(packing, own.first) +
                                                      whole_periods(packing.container.bounds,
                                                                    touched - second.position) -
                                                      periods_to_body(packing, own.second);
    for (Index tile = 0; tile < tiles.count(); ++tile) {
      Traction& copy = all.emplace_back(own);
      copy.first += tile * packing.count();
      copy.second += tiles.at(tiles.place_of(tile) + onward) * packing.count();
      if (copy.first <= copy.second) continue;
      std::swap(copy.first, copy.second);
      for (float& part : copy.normal) part = -part;
      for (float& part : copy.share) part = -part;
    }
  }
  std::ranges::stable_sort(all, {}, &Traction::grains);
  return all;
}

std::vector<Obstacle> tiled_obstacles(const Container& container, const Tiles& tiles) {
  std::vector<Obstacle> all;
  const Domain& cell = container.bounds;
  for (Obstacle obstacle : container.listed_obstacles()) {
    Tiles own = tiles;
    for (int axis = 0; axis < cell.dim; ++axis) {
      // What runs from face to face stays in one piece.
      const double period = cell.extent()[axis];
      if (obstacle.solid || obstacle.core.extent()[axis] < (1 - 1e-12) * period) continue;
      obstacle.core.high[axis] +=
          static_cast<double>(std::exchange(own.copies[axis], 1) - 1) * period;
    }
    for (Index tile = 0; tile < own.count(); ++tile)
      all.push_back(moved(obstacle, moved_by_periods(cell, {}, own.place_of(tile))));
  }
  return all;
}

}  // namespace

void wrap_grains(Packing& packing) {
  const Domain& cell = packing.container.bounds;
  for (Grain& grain : packing.grains) grain.position = cell.wrap(grain.position);
  for (Body& body : packing.bodies) body.position = cell.wrap(body.position);
}

void move_by(Packing& packing, Vec3 shift) {
  packing.container = moved(packing.container, shift);
  for (Grain& grain : packing.grains) grain.position = grain.position + shift;
  for (Body& body : packing.bodies) body.position = body.position + shift;
  wrap_grains(packing);
}

bool has_ids_for(const Packing& packing, Index copies) {
  return copies == 1 || std::ranges::all_of(id_ranges(packing), [&](const IdRange& ids) {
           return (UINT64_MAX - ids.most) / (copies - 1) > ids.most - ids.least;
         });
}

Packing tiled(const Packing& packing, std::array<Index, 3> copies) {
  const Tiles tiles{copies};
  const Domain& cell = packing.container.bounds;
  const auto [row_ids, body_ids] = id_ranges(packing);
  Packing whole = packing;
  whole.grains.clear();
  whole.grains.reserve(packing.count() * tiles.count());
  for (Index tile = 0; tile < tiles.count(); ++tile) {
    const Vec3 place = tiles.place_of(tile);
    for (Index row = 0; row < packing.count(); ++row) {
      // A clump across a face has spheres in the next tile.
      const Vec3 own = tiles.place_of(tiles.at(place + periods_to_body(packing, row)));
      const Grain& grain = packing.grains[row];
      whole.grains.push_back({moved_by_periods(cell, grain.position, own), grain.radius});
    }
    if (tile == 0) continue;
    for (const std::uint64_t id : packing.ids) whole.ids.push_back(id + tile * row_ids.width());
    std::ranges::copy(packing.species, std::back_inserter(whole.species));
    std::ranges::copy(packing.densities, std::back_inserter(whole.densities));
    for (const std::uint32_t body : packing.body_of)
      whole.body_of.push_back(body + tile * packing.bodies.size());
    for (Body body : packing.bodies) {
      body.position = moved_by_periods(cell, body.position, place);
      body.id += tile * body_ids.width();
      whole.bodies.push_back(body);
    }
  }
  whole.tractions = tiled_tractions(packing, tiles);
  whole.container.bounds.high =
      moved_by_periods(cell, cell.high, tiles.place_of(tiles.count() - 1));
  whole.container = with_obstacles(whole.container, tiled_obstacles(packing.container, tiles));
  wrap_grains(whole);
  return whole;
}

void unwrap_clumps(Packing& packing) {
  for (Index row = 0; row < packing.count(); ++row) {
    Vec3& centre = packing.grains[row].position;
    centre = moved_by_periods(packing.container.bounds, centre, periods_to_body(packing, row));
  }
}

void keep_rows(Packing& packing, std::span<const Index> rows) {
  packing.fixed_rows = std::ranges::lower_bound(rows, packing.fixed_rows) - rows.begin();
  if (packing.fixed_rows == std::ssize(rows)) packing.fixed_rows = 0;
  packing.grains = picked(packing.grains, rows);
  packing.ids = picked(packing.ids, rows);
  packing.species = picked(packing.species, rows);
  packing.densities = picked(packing.densities, rows);
  packing.body_of = picked(packing.body_of, rows);

  std::vector<Index> bodies(packing.body_of.begin(), packing.body_of.end());
  std::ranges::sort(bodies);
  bodies.erase(std::unique(bodies.begin(), bodies.end()), bodies.end());
  packing.bodies = picked(packing.bodies, bodies);
  for (std::uint32_t& body : packing.body_of)
    body = std::ranges::lower_bound(bodies, Index{body}) - bodies.begin();
}

}  // namespace grainpack
