#pragma once

#include "tests/support/program.hpp"

namespace meparalel::test {

class Profiling : public grainpack::test::Program {
 protected:
  /// The tests share the ceilings that the first of them measures.
  Profiling() { setenv("XDG_CACHE_HOME", CACHE_DIR, 1); }

  nlohmann::json stage(const char* file, const std::string& name) const {
    const auto profile = json(file);
    for (const auto& entry : profile["stages"]) {
      if (entry["name"] == name) return entry;
    }
    throw std::runtime_error("no stage " + name);
  }
};

}  // namespace meparalel::test
