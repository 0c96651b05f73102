#pragma once

#include <algorithm>
#include <fstream>
#include <string>
#include <string_view>

namespace lm {

/// The text after the colon on the line of a /proc file that starts with `key`.
inline std::string proc_field(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return {};
}

}  // namespace lm
