#include "dem/measure/grading.hpp"

#include <bit>
#include <numeric>

#include "dem/model/size_distribution.hpp"
#include "lm_optimizer/exec/host_loops.hpp"

namespace grainpack {
namespace {

/// The volume of the grains up to any size.
class PassingVolume {
 public:
  PassingVolume(std::span<const double> rising, int dim, int threads)
      : sizes_(rising), dim_(dim), before_run_(lm::divide_up(std::ssize(rising), run) + 1) {
    const auto add_up = [&](Index k, Index first, Index last) {
      before_run_[k + 1] = between(first, last);
    };
    lm::for_each_chunk(threads, std::ssize(rising), add_up, run);
    std::partial_sum(before_run_.begin(), before_run_.end(), before_run_.begin());
  }

  double operator()(double size) const {
    const Index end = std::ranges::upper_bound(sizes_, size) - sizes_.begin();
    return before_run_[end / run] + between(end / run * run, end);
  }

 private:
  static constexpr Index run = lm::light_chunk;

  double between(Index first, Index last) const {
    double volume = 0;
    for (Index k = first; k < last; ++k) volume += grain_volume(sizes_[k], dim_);
    return volume;
  }

  std::span<const double> sizes_;
  int dim_;
  std::vector<double> before_run_;
};

}  // namespace

void measure_grading(std::vector<double> diameters, const Container& container,
                     lm::Communicator& processes, int threads, Statistics& statistics) {
  const auto rises = [&](Index k) { return k == 0 || diameters[k - 1] <= diameters[k]; };
  if (!lm::all_on_host(threads, std::ssize(diameters), rises)) std::ranges::sort(diameters);
  const double solids = processes.sum(solid_volume(diameters, container.dim(), threads));
  statistics.solid_fraction = solids / container.volume();
  statistics.smallest_diameter = processes.min(diameters.empty() ? INFINITY : diameters.front());
  statistics.largest_diameter = processes.max(diameters.empty() ? 0 : diameters.back());

  const PassingVolume passing(diameters, container.dim(), threads);
  // The least size that passes the share. Positive doubles are in the order of their bits, so a
  // bisection of those ends at a grain's very size.
  const auto size_at = [&](double share) {
    auto low = std::bit_cast<std::uint64_t>(statistics.smallest_diameter);
    auto high = std::bit_cast<std::uint64_t>(statistics.largest_diameter);
    while (low < high) {
      const std::uint64_t middle = std::midpoint(low, high);
      if (processes.sum(passing(std::bit_cast<double>(middle))) < share * solids) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return std::bit_cast<double>(low);
  };
  statistics.d10 = size_at(0.1);
  statistics.d50 = size_at(0.5);
  statistics.d90 = size_at(0.9);
}

}  // namespace grainpack
