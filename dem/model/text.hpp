// The pieces of text that users type.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace grainpack {

std::string_view trim(std::string_view text);

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

/// The trimmed parts between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The value, if the whole text is one finite number with a decimal point.
std::optional<double> to_number(std::string_view text);

}  // namespace grainpack
