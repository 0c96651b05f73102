#pragma once

#include <fmt/format.h>

#include "dem/options/read_job.hpp"
#include "dem/protocols/generate.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/command_line.hpp"
#include "tests/support/on_every_backend.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {

/// Runs jobs, given as flags, on each back end.
class Packs : public OnEveryBackend {
 protected:
  Generated run(const std::string& line, lm::Executor& on) {
    const Warn warn = [&](const std::string& text) { warnings += text + "\n"; };
    return generate(read_job(flags(line), warn), on, {.warn = warn});
  }

  Generated run(const std::string& line) { return run(line, exec()); }

  /// Checks by brute force that nothing overlaps or comes nearer than `gap`.
  Packing pack(const std::string& line, double gap = 0) {
    Packing packing = run(line).packing;
    EXPECT_GE(least_grain_gap(packing), gap) << line;
    EXPECT_GE(least_wall_gap(packing), gap) << line;
    return packing;
  }

  std::string warnings;
};

}  // namespace grainpack::test
