// What holds for a whole bed, of which a packing may be one process's part. The calls are then
// collective.
#pragma once

#include <cmath>

#include "dem/job/packing.hpp"

namespace grainpack {

inline Index rows_in_bed(const Packing& packing) {
  return packing.part ? packing.part->rows : packing.count();
}

inline Index bodies_in_bed(const Packing& packing) {
  return packing.part ? packing.part->bodies : packing.body_count();
}

/// Whether the bed has one of the packing's lists that may be empty, such as its species.
template <class T>
bool bed_has(const Packing& packing, const std::vector<T>& list) {
  return packing.processes().any(!list.empty());
}

inline std::uint32_t species_in_bed(const Packing& packing) {
  return packing.processes().max(packing.species_count());
}

/// The least and the most of `value(k)`, where each process has so many values.
template <class Value>
std::pair<double, double> range_in_bed(const Packing& packing, Index count, const Value& value) {
  double least = INFINITY;
  double most = -INFINITY;
  for (Index k = 0; k < count; ++k) {
    least = std::min<double>(least, value(k));
    most = std::max<double>(most, value(k));
  }
  return {packing.processes().min(least), packing.processes().max(most)};
}

}  // namespace grainpack
