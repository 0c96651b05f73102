#pragma once

#include <limits>
#include <memory>
#include <span>

#include "dem/neighbors/contact_search.hpp"

namespace grainpack {

/// Grains sorted into cells in host memory, for the measures that run on host threads.
class SortedBed {
 public:
  /// Pairs reach as in ContactSearch. 0 threads means all.
  SortedBed(std::span<const Grain> grains, const Domain& domain, double reach_factor, int threads);

  int threads() const { return exec_->threads(); }
  Index count() const { return grains_.size(); }
  const Grain& operator[](Index i) const { return grains_.data()[i]; }
  /// The place that sorted grain i had before.
  Index origin(Index i) const { return search_.order()[i]; }

  /// Valid as long as this object.
  /// Grains make no pair if they have the same entry in `bodies`, which may be empty.
  PairList find_pairs(std::span<const std::uint32_t> bodies = {});

  /// Calls `visit(j, offset)` for grains or their images, with the offset from a point in the
  /// domain to the centre. Among them are all within `reach(largest radius of their size class)`.
  /// Grains from `end` on are passed over.
  template <class Reach, class Visit>
  void for_each_around(Vec3 point, const Reach& reach, const Visit& visit,
                       Index end = std::numeric_limits<Index>::max()) const {
    const auto scan = [&](Index first, Index last, Image image) {
      const Vec3 from = point - image.shift(grid_.domain.extent());
      for (Index j = first; j < std::min(last, end); ++j) visit(j, (*this)[j].position - from);
    };
    for (int c = 0; c < grid_.classes.size; ++c) {
      grid_.for_each_run(c, point, reach(grid_.classes[c].largest_radius), scan);
    }
  }

 private:
  std::unique_ptr<lm::Executor> exec_;
  ContactSearch search_;
  lm::Buffer<Grain> grains_;
  GrainGrid grid_;
};

}  // namespace grainpack
