// What the writers of text rows share.
#pragma once

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <ostream>

#include "dem/measure/wind_up.hpp"

namespace grainpack {

/// Writes at most eight numbers of a row, each as the shortest text that reads back exactly.
template <class CompiledLayout, class... Numbers>
void write_row(std::ostream& out, const CompiledLayout& layout, const Numbers&... numbers) {
  static_assert(sizeof...(numbers) <= 8);
  // A number takes at most 24 characters.
  std::array<char, 256> row;
  out.write(row.data(), fmt::format_to(row.data(), layout, numbers...) - row.data());
}

/// Each part after a comma.
inline void write_quaternion(std::ostream& out, const Quaternion& q) {
  write_row(out, FMT_COMPILE(",{},{},{},{}"), q.w, q.v.x, q.v.y, q.v.z);
}

/// A grain's velocity and spin, each after a blank. Nine digits keep the forces that they wind up
/// in balance.
inline void write_motion(std::ostream& out, const WindUp& wind_up, Index grain) {
  for (const Vec3 v : {wind_up.velocities[grain], wind_up.spins[grain]})
    write_row(out, FMT_COMPILE(" {:.8e} {:.8e} {:.8e}"), v.x, v.y, v.z);
}

/// For programs that take ids from 1 to 2^31 - 1: these if all fit, and else 1, 2, 3... It is
/// collective, as the ids may be one process's run.
inline std::vector<std::uint64_t> positive_int_ids(std::vector<std::uint64_t> ids,
                                                   lm::Communicator& processes) {
  const auto fits = [](std::uint64_t id) {
    return id >= 1 && id <= std::numeric_limits<std::int32_t>::max();
  };
  if (processes.any(!std::ranges::all_of(ids, fits)))
    std::iota(ids.begin(), ids.end(), processes.sum_before(std::ssize(ids)) + 1);
  return ids;
}

}  // namespace grainpack
