#include "dem/job/given_grains.hpp"

#include "dem/job/bodies.hpp"

namespace grainpack {
namespace {

void restore_ids(const Job& job, Packing& packing) {
  std::uint64_t last_row = 0;
  std::uint64_t last_body = 0;
  for (const Packing* given : {job.start ? &job.start->bed : nullptr, job.fixed.get()}) {
    if (given == nullptr) continue;
    last_row = std::max(last_row, std::ranges::max(given->ids));
    last_body = std::max(last_body, given->bodies.empty()
                                        ? last_row
                                        : std::ranges::max(given->bodies, {}, &Body::id).id);
  }
  const Packing none;
  const Packing& start = job.start ? job.start->bed : none;
  const std::vector<std::uint32_t> rows = rows_by_body(start);
  const auto bodies = static_cast<std::uint64_t>(start.body_count());
  // An animation's spheres come in any order, and have their places as their ids.
  for (Index row = 0; row < packing.count(); ++row) {
    std::uint64_t& id = packing.ids[row];
    if (id <= rows.size() && !packing.densities.empty())
      packing.densities[row] = start.density_of(rows[id - 1], {packing.densities[row]});
    id = id <= rows.size() ? start.ids[rows[id - 1]] : id - rows.size() + last_row;
  }
  for (Body& body : packing.bodies) {
    const std::uint64_t place = body.id - 1;
    body.id = place >= bodies        ? body.id - bodies + last_body
              : start.bodies.empty() ? start.ids[place]
                                     : start.bodies[place].id;
  }
}

/// Makes each sphere a clump of one.
void give_bodies(Packing& packing) {
  if (!packing.bodies.empty()) return;
  packing.shapes = {
      make_shape(define_clump(std::array{Grain{.radius = 1}}), packing.container.dim())};
  for (std::uint32_t row = 0; row < packing.count(); ++row) {
    packing.bodies.push_back({packing.grains[row], {}, packing.ids[row]});
    packing.body_of.push_back(row);
  }
}

template <class Value>
void prepend(std::vector<Value>& column, const std::vector<Value>& first) {
  column.insert(column.begin(), first.begin(), first.end());
}

void add_fixed(const Job& job, Packing fixed, Packing& packing) {
  const auto count = static_cast<std::uint32_t>(fixed.count());
  if (!packing.bodies.empty() || !fixed.bodies.empty()) {
    give_bodies(fixed);
    give_bodies(packing);
    for (Body& body : fixed.bodies) {
      const SharedShape& shape = fixed.shapes[body.shape];
      const auto is_same = [&](const SharedShape& other) {
        return other->definition == shape->definition;
      };
      body.shape = std::ranges::find_if(packing.shapes, is_same) - packing.shapes.begin();
      if (body.shape == packing.shapes.size()) packing.shapes.push_back(shape);
    }
    for (std::uint32_t& body : packing.body_of) body += fixed.bodies.size();
  }
  std::vector<std::uint32_t> species;
  std::vector<double> densities;
  for (std::uint32_t row = 0; row < count; ++row) {
    const Species& own = job.mixture.species_of(job.container.fixed->batches[row]);
    if (!packing.species.empty()) species.push_back(own.number);
    if (!packing.densities.empty()) densities.push_back(fixed.density_of(row, own.material));
  }
  prepend(packing.grains, fixed.grains);
  prepend(packing.ids, fixed.ids);
  prepend(packing.species, species);
  prepend(packing.densities, densities);
  prepend(packing.bodies, fixed.bodies);
  prepend(packing.body_of, fixed.body_of);
  // A fixed grain's place there is below 0, by wrapping round.
  for (Traction& traction : packing.tractions) {
    traction.first += count;
    traction.second += count;
  }
  std::ranges::stable_sort(packing.tractions, {}, &Traction::grains);
  packing.fixed_rows = count;
}

/// Fixed grains may stand out of a settled bed, or above a lid.
void reach_over_fixed(const Job& job, Packing& packing) {
  Container& container = packing.container;
  if (!container.fill_height) return;
  if (!traits(packing.state).settles) {
    packing.is_cut = job.fixed->is_cut;
    return;
  }
  const int up = container.up;
  double top = *container.fill_height;
  for (const Grain& grain : job.fixed->grains)
    top = std::max(top, grain.position[up] + grain.radius - container.bounds.low[up]);
  packing.is_cut = top > *container.fill_height && job.container.fill_height;
  if (!packing.is_cut)
    container = filled_to(container, std::min(top, container.bounds.extent()[up]));
}

}  // namespace

void restore_given_grains(const Job& job, Packing& packing) {
  if (!job.start && !job.fixed) return;
  restore_ids(job, packing);
  packing.container.fixed = nullptr;
  if (!job.fixed) return;
  add_fixed(job, *job.fixed, packing);
  reach_over_fixed(job, packing);
}

double fraction_with_fixed(const Job& job, double solid_fraction) {
  if (!job.fixed) return solid_fraction;
  Container whole = job.container;
  whole.fixed = nullptr;
  return 1 - (1 - solid_fraction) * job.container.volume() / whole.volume();
}

}  // namespace grainpack
