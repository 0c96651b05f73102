// Numbers as people read them.
#pragma once

#include <string>
#include <string_view>

namespace meparalel {

/// Three significant digits, and all of a greater whole part.
std::string three_digits(double value);

/// With a decimal prefix, as in "3.05 TB/s" or "12.0 us". A dash for what is not finite.
std::string with_unit(double value, std::string_view unit);

/// A share in whole percent, with a decimal under 10%. A dash for what is not finite.
std::string percent(double share);

}  // namespace meparalel
