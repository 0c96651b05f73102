#include "dem/io/solvers/cell.hpp"

#include <algorithm>

namespace grainpack {
namespace {

Domain cell_grown_round(const std::vector<Grain>& grains, Domain cell) {
  for (const auto& [centre, radius] : grains) {
    for (int axis = 0; axis < cell.dim; ++axis) {
      if (cell.periodic[axis]) continue;
      if (centre[axis] < cell.low[axis]) cell.low[axis] = centre[axis] - radius;
      if (centre[axis] >= cell.high[axis]) cell.high[axis] = centre[axis] + radius;
    }
    if (cell.dim == 2) cell.high.z = std::max(cell.high.z, radius);
  }
  return cell;
}

}  // namespace

Domain cell_around(const Packing& packing) {
  lm::Communicator& processes = packing.processes();
  Domain cell = packing.container.bounds;
  // The cell depends on the order of the grains, so the few processes that move it take turns.
  for (int turn = 0; turn < processes.size(); ++turn) {
    const Domain grown = processes.rank() < turn ? cell : cell_grown_round(packing.grains, cell);
    const bool moves = grown.low != cell.low || grown.high != cell.high;
    turn = processes.min(moves ? processes.rank() : processes.size());
    if (turn < processes.size()) cell = processes.broadcast(std::vector{grown}, turn).front();
  }
  if (cell.dim == 2) cell.low.z = -cell.high.z;
  return cell;
}

Container box_of_cell(const Domain& cell, const std::vector<Grain>& grains) {
  Container box{.bounds = cell};
  const auto in_plane = [](const Grain& grain) { return grain.position.z == 0; };
  const bool spans_plane = cell.low.z <= 0 && 0 <= cell.high.z;
  if (cell.dim == 2 ||
      (spans_plane && grains.size() > 1 && std::ranges::all_of(grains, in_plane))) {
    box.bounds.dim = 2;
    box.bounds.low.z = box.bounds.high.z = 0;
    box.bounds.periodic[2] = false;
    box.up = 1;
  }
  return box;
}

void set_cell(ParsedFile& parsed, const Container& box, bool periodic_known) {
  parsed.container = box;
  parsed.periodic_known = periodic_known;
  parsed.is_cell = true;
}

bool has_walls(const Container& container) {
  return container.has_obstacles() ||
         std::ranges::count(container.bounds.periodic, true) < container.dim();
}

}  // namespace grainpack
