// The commands of the program. Each throws on failure; main turns that into an exit status.
#pragma once

#include "dem/run/outcome.hpp"

namespace grainpack::cli {

void pack(const Arguments& arguments);
void sizes(const Arguments& arguments);
void inspect(const Arguments& arguments);
void convert(const Arguments& arguments);
void speedup(const Arguments& arguments);

}  // namespace grainpack::cli
