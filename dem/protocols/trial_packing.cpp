// The part of PackingTrial that turns its system into a packing.
#include "dem/job/bodies.hpp"
#include "dem/protocols/batches.hpp"
#include "dem/protocols/shared_sample.hpp"

namespace grainpack {

std::vector<Index> PackingTrial::first_rows() const {
  std::vector<Index> rows{0};
  for (std::size_t place = 0; place < order_.size() && job.shape; ++place)
    rows.push_back(rows.back() + shape_of_grain(job, sample, place)->rows());
  return rows;
}

std::vector<Traction> PackingTrial::tractions() {
  const std::vector<Index> firsts = first_rows();
  const std::vector<Placement> clumps =
      job.shape ? system_->placements() : std::vector<Placement>();
  const auto row_of = [&](std::uint32_t id) -> Index {
    if (clumps.empty()) return order_[id];
    const std::uint32_t each = system_->clump_table().ids_each;
    return firsts[order_[clumps[id / each].rank]] + id % each;
  };
  std::vector<Traction> found;
  for (const ListedForce& force : frictional().tangential_forces()) {
    const Index own = row_of(force.first);
    // The fixed grains are yet to be put before the first row.
    const Index other =
        force.fixed_grain >= 0 ? force.fixed_grain - job.fixed->count() : row_of(force.second);
    found.push_back(traction_between<Traction>(own, other, force));
  }
  std::ranges::stable_sort(found, {}, &Traction::grains);
  return found;
}

void PackingTrial::set_bodies(Packing& packing, double size_scale) {
  if (job.mixture.empty()) packing.shapes = {job.shape};
  for (const Species& species : job.mixture.species) {
    if (std::ranges::count(packing.shapes, species.shape) == 0)
      packing.shapes.push_back(species.shape);
  }
  packing.bodies.resize(order_.size());
  for (const auto& [rank, centre, orientation] :
       packing.part ? placements_of_slice(*this) : system_->placements()) {
    const std::uint32_t place = packing.part ? rank : order_[rank];
    const auto shape =
        std::ranges::find(packing.shapes, shape_of_grain(job, sample, place), &SharedShape::get);
    packing.bodies[place] = {{centre, size_scale * sample.diameters[place] / 2},
                             orientation,
                             static_cast<std::uint64_t>(sample.first + place + 1),
                             static_cast<std::uint32_t>(shape - packing.shapes.begin())};
  }
  set_rows(packing);
}

void PackingTrial::set_spheres(Packing& packing, double size_scale) {
  const int threads = host_threads(job);
  packing.grains = packing.part ? spheres_of_slice(*this) : system_->to_host();
  const Index count = packing.count();
  packing.ids =
      lm::tabulate(threads, count, [&](Index k) -> std::uint64_t { return sample.first + k + 1; });
  if (traits(packing.state).adds_grains) return;
  if (!packing.part && !lm::all_on_host(threads, count, [&](Index k) { return order_[k] == k; })) {
    const auto by_rank = std::exchange(packing.grains, lm::long_vector<Grain>(threads, count));
    lm::for_each_on_host(threads, count, [&](Index k) { packing.grains[order_[k]] = by_rank[k]; });
  }
  lm::for_each_on_host(threads, count, [&](Index k) {
    packing.grains[k].radius = size_scale * sample.diameters[k] / 2;
  });
}

Packing PackingTrial::packing(double size_scale) {
  book_time();
  const lm::ScopedStage stage(context.exec.observer(), lm::stage::measure);
  context.exec.trim();
  Packing packing{
      .container = container(), .unit = job.unit, .state = state_of(job), .size_scale = size_scale};
  if (job.processes != nullptr) {
    const Index rows = job.shape ? first_rows().back() : std::ssize(order_);
    packing.part = {job.processes, job.processes->sum_before(rows), sample.first,
                    job.processes->sum(rows), sample.count};
  }
  if (job.shape) {
    set_bodies(packing, size_scale);
  } else {
    set_spheres(packing, size_scale);
  }
  label_species(job, sample, packing);
  packing.has_friction = grainpack::has_friction(job);
  if (has_friction() && packing.part)
    packing.part->tractions = tractions_of_slice(*this, packing.part->first_row);
  if (has_friction() && !packing.part) packing.tractions = tractions();
  clock_ = {};  // This was no part of the solve.
  return packing;
}

Packing PackingTrial::frame() {
  Packing packing{.container = container(), .unit = job.unit};
  if (job.shape) {
    set_bodies(packing, sample.start_scale * system_->common_size_factor());
    label_species(job, sample, packing);
    return packing;
  }
  packing.grains = system_->to_host();
  const bool true_sizes = traits(state_of(job)).takes_fraction;
  for (std::size_t k = 0; k < packing.grains.size(); ++k) {
    if (true_sizes) packing.grains[k].radius = sample.diameters[order_[k]] / 2;
    packing.ids.push_back((k < order_.size() ? order_[k] : k) + 1);
  }
  label_species(job, sample, packing);
  return packing;
}

}  // namespace grainpack
