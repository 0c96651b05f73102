#pragma once

#include "dem/packer.hpp"
#include "dem/run/option_sets.hpp"

namespace grainpack {

/// The settings that the same options give as flags, so that they meet the same checks and
/// messages. Throws InputError for an option that `task` does not take.
Settings read_options(const Options& options, const OptionSet& taken, std::string_view task);

}  // namespace grainpack
