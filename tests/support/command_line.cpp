#include "tests/support/command_line.hpp"

#include <algorithm>
#include <sstream>

namespace grainpack::test {

Settings flags(std::string_view line) {
  Settings settings;
  std::istringstream words{std::string(line)};
  for (std::string flag, value; words >> flag >> value;) {
    const auto options = pack_options();
    const auto option = std::ranges::find(options, flag.substr(2), &Option::name);
    if (option == options.end()) throw std::invalid_argument("no option " + flag);
    settings.set(*option, {{value}, flag});
  }
  return settings;
}

}  // namespace grainpack::test
