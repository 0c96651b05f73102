#include "dem/neighbors/contact_search.hpp"

#include "dem/model/limits.hpp"
#include "dem/neighbors/count_pairs.hpp"
#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/exec/offsets.hpp"

namespace grainpack {

static_assert(limits::grains < Index{1} << Neighbor::index_bits);

ContactSearch::ContactSearch(lm::Executor& exec, const Domain& domain,
                             std::span<const SizeClass> classes, double reach_factor)
    : exec_(exec), reach_factor_(reach_factor) {
  regrid(domain, classes);
}

void ContactSearch::regrid(const Domain& domain, std::span<const SizeClass> classes) {
  windows_.reset(0);
  set_grids(domain, class_grids(classes, domain, reach_factor_));
}

void ContactSearch::regrid(const Domain& domain, std::span<const SizeClass> classes, Vec3 low,
                           Vec3 high) {
  std::vector<ClassGrid> grids = class_grids(classes, domain, reach_factor_);
  windows_.assign(cut_to_box(grids, domain, low, high));
  set_grids(domain, grids);
}

void ContactSearch::set_grids(const Domain& domain, std::span<const ClassGrid> grids) {
  domain_ = domain;
  grids_.assign(grids);
  const Index cells = grids.empty() ? 0 : grids.back().end_cell();
  LM_EXPECT(cells < UINT32_MAX);
  cell_start_.reset(cells + 1);
}

void ContactSearch::sort(View<Grain> grains) { sort_cells(grains, {}); }

void ContactSearch::sort_cells(View<Grain> grains, View<const std::uint8_t> absent) {
  keys_.reset(grains.size);
  order_.reset(grains.size);
  lm::for_each(exec_, grains.size, AssignCell{grid(), grains, keys_.view(), order_.view(), absent});
  exec_.sort_by_key(keys_.view(), order_.view(), cell_start_.size());
  lm::starts_of_keys(exec_, keys_.view(), cell_start_.view());
}

void ContactSearch::sort(View<Grain> grains, View<const std::uint64_t> tags,
                         View<const std::uint8_t> absent) {
  sort_cells(grains, absent);
  const Index present = lm::to_host(exec_, cell_start_.view().slice(cell_start_.size() - 1, 1))[0];
  if (present >= Index{1} << Neighbor::index_bits) {
    throw std::length_error(
        "a process has " + std::to_string(present) +
        " spheres with its ghosts, and the limit is 1.34e8; use more processes");
  }
  lm::Buffer<std::uint32_t> ordered(exec_, present);
  lm::for_each(exec_, present,
               OrderWithinCell{keys_.view(), cell_start_.view(), order(), tags, ordered.view()});
  order_.swap(ordered);
}

void ContactSearch::sort(View<Grain> grains, View<Grain> sorted) {
  LM_EXPECT(sorted.size == grains.size);
  sort(grains);
  lm::for_each(exec_, grains.size, lm::Gather<Grain>{order(), grains, sorted});
}

void ContactSearch::find_pairs(View<const Grain> sorted, IdGroups groups) {
  LM_EXPECT(sorted.size == order_.size());
  const Index count = sorted.size;
  const PairSearch search{grid(), sorted, reach_factor_, groups};
  earlier_start_.reset(count + 1);
  {
    lm::Buffer<std::uint32_t> kept(exec_, count * kept_row);
    count_pairs(exec_, CountEarlier{search, earlier_start_.view(), kept.view()});
    const Index pairs = lm::lengths_to_starts(exec_, earlier_start_.view());
    for (auto* list : {&earlier_, &keys_, &later_}) list->reset(pairs);
    const PairWriter writer{earlier_start_.view(), earlier_.view(), keys_.view(), later_.view()};
    const int sharing = exec_.backend() == lm::Backend::cuda ? 3 : 0;
    lm::for_each(exec_, count << sharing, ListKeptRows{writer, kept.view(), sharing});
    lm::for_each(exec_, count, ListLongRows{writer, search});
  }

  // A large grain would have to search millions of small cells, so it gets its row by a sort.
  later_start_.reset(count + 1);
  exec_.sort_by_key(keys_.view(), later_.view(), count);
  lm::starts_of_keys(exec_, keys_.view(), later_start_.view());
}

PairList ContactSearch::pairs() const {
  return {.earlier = {earlier_start_.view(), earlier_.view()},
          .later = {later_start_.view(), later_.view()},
          .period = domain_.extent()};
}

}  // namespace grainpack
