// Takes text apart from the front, without copying it.
#pragma once

#include <algorithm>
#include <string_view>

namespace grainpack {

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
