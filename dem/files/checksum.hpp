#pragma once

#include <zlib.h>

#include <cstdint>
#include <span>

namespace grainpack {

/// The CRC-32 of some bytes. `before` is that of those that precede them.
inline std::uint32_t checksum(std::span<const std::byte> bytes, std::uint32_t before = 0) {
  // zlib takes a null pointer for a request to start again.
  if (bytes.empty()) return before;
  return crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace grainpack
