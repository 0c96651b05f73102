// From a file's name to its format.
#include <fmt/format.h>

#include <algorithm>

#include "dem/io/format_table.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"

namespace grainpack {

FormatFile find_format(const std::string& text, Access access) {
  const std::string lower = lower_case(text);
  const auto is_prefix = [&](const Format& format) {
    return lower.starts_with(fmt::format("{}:", format.name));
  };
  const bool named = std::ranges::any_of(formats(), is_prefix);

  std::vector<std::string> choices;
  const Format* unable = nullptr;
  for (const Format& format : formats()) {
    const bool able = access == Access::read ? format.read != nullptr : format.write != nullptr;
    const bool has_extension = !format.extension.empty();
    if (named ? is_prefix(format) : has_extension && lower.ends_with(format.extension)) {
      if (able) return {&format, text.substr(named ? format.name.size() + 1 : 0)};
      unable = &format;
    } else if (able) {
      choices.push_back(has_extension ? fmt::format("{} ({})", format.name, format.extension)
                                      : std::string(format.name));
    }
  }
  if (unable != nullptr) {
    throw InputError(fmt::format("{}: the format {} is only {}; use one of {}", text, unable->name,
                                 access == Access::read ? "written" : "read",
                                 fmt::join(choices, ", ")));
  }
  throw InputError(fmt::format(
      "cannot tell the format of {}; give it a known extension, or write FORMAT:FILE, with one "
      "of {}",
      text, fmt::join(choices, ", ")));
}

}  // namespace grainpack
