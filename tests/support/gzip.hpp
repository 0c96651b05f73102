#pragma once

#include <zlib.h>

#include <string>

namespace grainpack::test {

/// The bytes as a .gz file holds them.
inline std::string gzipped(std::string bytes) {
  z_stream stream{};
  // Adding 16 to the window's bits asks for the gzip wrapper.
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace grainpack::test
