#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include <zlib.h>

#include "dem/job/job.hpp"

namespace grainpack {

/// What decides a packing, as text by name, however the options spelled it. A setting that is not
/// in force is left out, so that jobs keep their identity when a later version adds options.
using JobIdentity = std::map<std::string, std::string>;

JobIdentity identify(const Job& job, lm::Backend backend);

/// The first difference, such as "its seed is 1, and this job's is 2".
std::optional<std::string> difference(const JobIdentity& other, const JobIdentity& own);

/// The CRC-32 of some bytes. `before` is that of those that precede them.
inline std::uint32_t checksum(std::span<const std::byte> bytes, std::uint32_t before = 0) {
  // zlib takes a null pointer for a request to start again.
  if (bytes.empty()) return before;
  return crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace grainpack
