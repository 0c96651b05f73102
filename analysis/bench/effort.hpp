// How much code a version took.
#pragma once

#include <optional>
#include <string_view>

#include "analysis/kernels/catalog.hpp"

namespace meparalel {

struct Effort {
  /// Lines with something besides a comment.
  int lines = 0;
  /// Those of them that a shortest diff from the serial version adds. Spacing is ignored.
  int changed = 0;
};

Effort count_effort(std::string_view source, std::string_view serial_source);

/// From the sources that this program was built of. A library's version has none.
std::optional<Effort> effort_of(std::string_view kernel, Model model);

}  // namespace meparalel
