// The fuzz target for the search for a mesh's cavity.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace grainpack::test {

void feed_cavity(std::string_view bytes);
std::vector<std::string> cavity_seeds();

}  // namespace grainpack::test
