#include "dem/measure/sorted_bed.hpp"

namespace grainpack {
namespace {

std::vector<SizeClass> classes_of(std::span<const Grain> grains) {
  std::vector<double> radii(grains.size());
  std::ranges::transform(grains, radii.begin(), &Grain::radius);
  return size_classes(radii);
}

}  // namespace

SortedBed::SortedBed(std::span<const Grain> grains, const Domain& domain, double reach_factor,
                     int threads)
    : exec_(lm::make_executor(lm::Backend::cpu, threads)),
      search_(*exec_, domain, classes_of(grains), reach_factor),
      grains_(*exec_, std::ssize(grains)) {
  search_.sort(lm::Buffer<Grain>(*exec_, grains).view(), grains_.view());
  grid_ = search_.grid();
}

PairList SortedBed::find_pairs(std::span<const std::uint32_t> bodies) {
  std::vector<std::uint32_t> sorted(bodies.size());
  for (Index i = 0; i < std::ssize(sorted); ++i) sorted[i] = bodies[origin(i)];
  search_.find_pairs(grains_.view(),
                     {{sorted.data(), std::ssize(sorted)}, sorted.empty() ? 0U : 1U});
  return search_.pairs();
}

}  // namespace grainpack
