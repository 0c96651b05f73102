#include "dem/model/fair_sample.hpp"

#include <cmath>

#include "dem/model/grain.hpp"

namespace grainpack {

double fair_count(const SizeDistribution& sizes) {
  // Not the very largest size, which a log-normal curve does not have. A size gets a grain only
  // once half a grain is due, so none of the last 0.1% of the mass is over 0.2% of the solids.
  const double coarse = grain_volume(sizes.quantile(0.999, Basis::mass), sizes.dim());
  // Rounding must not turn a whole number into the next one.
  constexpr double rounding = 1e-12;
  return std::ceil(100 * coarse / sizes.mean_volume() * (1 - rounding));
}

}  // namespace grainpack
