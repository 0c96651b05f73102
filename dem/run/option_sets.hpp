// Which options a task takes. The command line and the library both go by these.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "dem/options/settings.hpp"
#include "dem/packer.hpp"

namespace grainpack {

/// Names of options, or of their groups.
using OptionSet = std::vector<std::string_view>;

inline const OptionSet packing_options{"Sizes", "Shape",      "Container", "Amount", "Other grains",
                                       "State", "Material",   "Run",       "Output", "Picture",
                                       "Flow",  "Checkpoint", "Animation", "Profile"};

/// Only the program can join other processes.
inline const OptionSet program_packing_options = [] {
  OptionSet options = packing_options;
  options.emplace_back("Processes");
  return options;
}();

inline const OptionSet reading_options{"Container", "Tile and cut", "Material", "Output",
                                       "Picture",   "Flow",         "shape",    "unit",
                                       "encoding",  "threads",      "quiet"};

inline const OptionSet array_options{"Container", "Tile and cut", "Material", "shape",
                                     "unit",      "contact-gap",  "threads"};

inline const OptionSet picture_options{"Picture"};

inline bool is_among(const Option& option, const OptionSet& set) {
  return std::ranges::any_of(
      set, [&](std::string_view entry) { return entry == option.name || entry == option.group; });
}

/// The settings that the same options give as flags, so that they meet the same checks and
/// messages. Throws InputError for an option that `task` does not take.
Settings read_options(const Options& options, const OptionSet& taken, std::string_view task);

}  // namespace grainpack
