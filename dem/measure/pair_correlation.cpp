#include "dem/measure/profiles.hpp"

#include "dem/measure/interior.hpp"
#include "lm_optimizer/exec/for_each.hpp"

namespace grainpack {
namespace {

constexpr int bins_per_diameter = 25;
constexpr int most_bins = 5 * bins_per_diameter;
/// More would smooth the curve no further than the eye can see.
constexpr Index most_centres = 100'000;
/// Of distances that are binned together.
constexpr std::size_t batch = 256;

/// Bin k is centred on k widths, so that the contact peak of equal grains is not cut in two.
struct Tally {
  std::array<Index, most_bins> pairs{};
  /// How many centres had room for the bin's shell.
  std::array<Index, most_bins> shells{};
};

}  // namespace

Profile pair_correlation(const SortedBed& bed, const Container& container, double diameter) {
  const double width = diameter / bins_per_diameter;
  double range = most_bins * width;
  for (int axis = 0; axis < 3; ++axis) {
    if (container.bounds.periodic[axis]) range = std::min(range, container.bounds.extent()[axis]);
  }
  const Interior interior(container);
  const auto add_centre = [&](Index i, Tally& tally) {
    const double room = interior.depth(bed[i].position, range);
    if (room < width) return;
    const int bins = static_cast<int>(std::lround(room / width));
    for (int bin = 0; bin < bins; ++bin) ++tally.shells[bin];
    const double reach = (bins - 0.5) * width;
    // Without a branch, as a processor cannot predict which grains are in reach.
    std::array<double, batch> squares;
    std::size_t found = 0;
    const auto count_found = [&] {
      // In a loop of its own, which is vectorised.
      std::array<int, batch> halves;
      for (std::size_t k = 0; k < found; ++k)
        halves[k] = static_cast<int>(2 * std::sqrt(squares[k]) / width);
      for (std::size_t k = 0; k < found; ++k)
        ++tally.pairs[std::min((halves[k] + 1) / 2, bins - 1)];
      found = 0;
    };
    bed.for_each_around(
        bed[i].position, [&](double) { return reach; },
        [&](Index, Vec3 offset) {
          const double squared = squares[found] = dot(offset, offset);
          found += static_cast<int>(squared > 0) & static_cast<int>(squared < reach * reach);
          if (found == batch) count_found();
        });
    count_found();
  };

  const Index centres = std::min(bed.count(), most_centres);
  std::vector<Tally> tallies(lm::divide_up(centres, lm::host_chunk));
  lm::for_each_chunk(bed.threads(), centres, [&](Index chunk, Index first, Index last) {
    for (Index k = first; k < last; ++k) add_centre(k * bed.count() / centres, tallies[chunk]);
  });

  const double number_density = bed.count() / container.volume();
  Profile profile{.bin_width = width};
  for (int bin = 1; bin < most_bins; ++bin) {
    Index pairs = 0;
    Index shells = 0;
    for (const Tally& tally : tallies) {
      pairs += tally.pairs[bin];
      shells += tally.shells[bin];
    }
    const double shell = grain_volume((2 * bin + 1) * width, container.dim()) -
                         grain_volume((2 * bin - 1) * width, container.dim());
    if (shells > 0) profile.add(bin * width, pairs / (shells * shell * number_density));
  }
  return profile;
}

}  // namespace grainpack
