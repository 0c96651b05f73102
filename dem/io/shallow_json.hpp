#pragma once

#include "dem/io/packing_json.hpp"

namespace grainpack {

/// Parses JSON from a file. What is nested deeper than in any of our files is left out, as the
/// parser copies values by recursion and would overflow the stack. Throws Json::exception.
inline Json parse_shallow(const std::string& text) {
  return Json::parse(text, [](int depth, Json::parse_event_t, const Json&) { return depth < 16; });
}

}  // namespace grainpack
