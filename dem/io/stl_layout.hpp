#pragma once

#include <cstdint>

#include "dem/io/words.hpp"
#include "dem/model/text.hpp"

namespace grainpack {

/// Of a binary file. The header ends with the count of triangles.
inline constexpr std::int64_t stl_header_bytes = 84;
inline constexpr std::int64_t stl_triangle_bytes = 50;

/// Binary files may begin with "solid" too, but their triangle count holds a zero byte.
inline bool is_binary_stl(std::string_view start) {
  return !lower_case(trim(without_byte_order_mark(start).substr(0, 80))).starts_with("solid") ||
         start.substr(0, stl_header_bytes).find('\0') != std::string_view::npos;
}

}  // namespace grainpack
