// The pieces of text that users type.
#pragma once

#include <algorithm>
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

/// Whether a name is safe in any file, deck or spreadsheet: letters of any script, digits, blanks
/// and a few signs, with which it does not start.
bool is_species_name(std::string_view name);

/// The value, if the whole text is one finite number with a decimal point.
std::optional<double> to_number(std::string_view text);

inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

inline std::string_view take_word(std::string_view& text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
  const auto first = std::ranges::find_if_not(text, blank);
  const auto last = std::find_if(first, text.end(), blank);
  text = {last, text.end()};
  return {first, last};
}

}  // namespace grainpack
