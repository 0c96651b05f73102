#pragma once

#include <fmt/format.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "tests/support/scratch.hpp"

namespace grainpack::test {

/// A fixture that runs the programs as a user does.
class Program : public testing::Test {
 protected:
  /// Runs a shell command in the scratch folder, with this build's programs on the path.
  int shell(const std::string& command) {
    const Scratch streams;
    const int status = std::system(
        fmt::format("cd '{}' && PATH='{}':$PATH && ({}) >'{}' 2>'{}'", scratch.folder().string(),
                    std::filesystem::canonical("/proc/self/exe").parent_path().string(), command,
                    (streams / "out").string(), (streams / "err").string())
            .c_str());
    out = streams.read("out");
    err = streams.read("err");
    return WEXITSTATUS(status);
  }

  int pack(const std::string& options) { return shell("grainpack pack " + options); }
  nlohmann::json json(const char* name) const { return nlohmann::json::parse(scratch.read(name)); }
  auto files() const {
    return std::distance(std::filesystem::directory_iterator(scratch.folder()), {});
  }

  const std::string small = "--count 300 --solid-fraction 0.55 ";
  Scratch scratch;
  std::string out;
  std::string err;
};

}  // namespace grainpack::test
