#pragma once

#include <cstddef>

namespace meparalel {

/// Throws a std::runtime_error that starts "wrong result" and gives the place and both values.
[[noreturn]] void wrong_result(const char* what, std::size_t index, double found, double expected);

/// NaN is near nothing.
inline void require_near(const char* what, std::size_t index, double found, double expected,
                         double tolerance = 0) {
  const bool near = found >= expected - tolerance && found <= expected + tolerance;
  if (!near) wrong_result(what, index, found, expected);
}

}  // namespace meparalel
