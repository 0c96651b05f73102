#include "dem/measure/sorted_bed.hpp"

namespace grainpack {

SortedBed::SortedBed(std::span<const Grain> grains, const Domain& domain, double reach_factor,
                     int threads)
    : exec_(lm::make_executor(lm::Backend::cpu, threads)),
      search_(*exec_, domain, take_census(*exec_, {grains.data(), std::ssize(grains)}),
              reach_factor),
      grains_(*exec_, std::ssize(grains)) {
  search_.sort(lm::Buffer<Grain>(*exec_, grains).view(), grains_.view());
  grid_ = search_.grid();
  exec_->trim();
}

PairList SortedBed::find_pairs(std::span<const std::uint32_t> bodies) {
  std::vector<std::uint32_t> sorted(bodies.size());
  for (Index i = 0; i < std::ssize(sorted); ++i) sorted[i] = bodies[origin(i)];
  search_.find_pairs(grains_.view(),
                     {{sorted.data(), std::ssize(sorted)}, sorted.empty() ? 0U : 1U});
  exec_->trim();
  return search_.pairs();
}

}  // namespace grainpack
