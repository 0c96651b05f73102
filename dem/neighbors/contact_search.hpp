// The pair list, from a grid for each size class, as in Ogarko and Luding's hierarchical grid
// (2012). A grain searches its own class and the larger ones, so the work per grain does not grow
// with the size ratio. Every kernel gathers and every sort is stable, so the list does not depend
// on threads.
#pragma once

#include "dem/neighbors/pair_list.hpp"
#include "lm_optimizer/exec/buffer.hpp"

namespace grainpack {

/// Finds the pairs whose centres are at most `reach_factor` times the sum of their radii apart.
/// Images more than one period away are left out, as they are never the nearest.
class ContactSearch {
 public:
  /// `classes` are those of the grains that will be searched.
  ContactSearch(lm::Executor& exec, const Domain& domain, std::span<const SizeClass> classes,
                double reach_factor);

  /// Prepares for grains of other sizes, or for another domain.
  void regrid(const Domain& domain, std::span<const SizeClass> classes);
  /// The same for one process's grains, which lie in a box. `classes` are those of all processes,
  /// so that all have the same cells.
  void regrid(const Domain& domain, std::span<const SizeClass> classes, Vec3 low, Vec3 high);

  /// Wraps the grains into the domain, and finds their order by class and cell.
  void sort(View<Grain> grains);
  /// The same, and writes them to `sorted` in that order.
  void sort(View<Grain> grains, View<Grain> sorted);
  /// As the first, but without the grains that are `absent`, and within a cell by their tags. The
  /// order then depends on the grains alone, and not on which process has them.
  void sort(View<Grain> grains, View<const std::uint64_t> tags, View<const std::uint8_t> absent);
  /// Sorted grain i was grain `order()[i]`.
  View<const std::uint32_t> order() const { return order_.view(); }
  GrainGrid grid() const { return {domain_, grids_.view(), cell_start_.view(), windows_.view()}; }

  /// Lists the pairs of the grains as they were last sorted.
  void find_pairs(View<const Grain> sorted, IdGroups groups = {});
  PairList pairs() const;
  Index pair_count() const { return earlier_.size(); }

 private:
  void set_grids(const Domain& domain, std::span<const ClassGrid> grids);
  void sort_cells(View<Grain> grains, View<const std::uint8_t> absent);

  lm::Executor& exec_;
  Domain domain_;
  double reach_factor_;
  lm::Buffer<ClassGrid> grids_{exec_};
  lm::Buffer<Window> windows_{exec_};
  lm::Buffer<std::uint32_t> cell_start_{exec_};
  lm::Buffer<std::uint32_t> order_{exec_};
  lm::Buffer<std::uint32_t> keys_{exec_};
  lm::Buffer<std::uint32_t> earlier_start_{exec_};
  lm::Buffer<std::uint32_t> earlier_{exec_};
  lm::Buffer<std::uint32_t> later_start_{exec_};
  lm::Buffer<std::uint32_t> later_{exec_};
};

}  // namespace grainpack
