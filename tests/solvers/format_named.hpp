#pragma once

#include <stdexcept>

#include "dem/io/format_table.hpp"

namespace grainpack::test {

/// The tests go through the table, so that its rows are tested too.
inline const Format& format_named(std::string_view name) {
  for (const Format& format : formats()) {
    if (format.name == name) return format;
  }
  throw std::logic_error("no such format");
}

}  // namespace grainpack::test
