#pragma once

#include <string_view>

#include "dem/options/settings.hpp"

namespace grainpack::test {

/// The settings of flags such as "--count 10 --box 1,2". Each takes one value, with no spaces.
Settings flags(std::string_view line);

}  // namespace grainpack::test
