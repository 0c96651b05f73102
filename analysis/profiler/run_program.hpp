// Profiles a CUDA program that knows nothing of Meparalel.
#pragma once

#include <stdexcept>

#include "analysis/core/profile.hpp"

namespace meparalel {

/// The program could not be started.
class NotStarted : public std::runtime_error {
 public:
  NotStarted(const std::string& message, int status)
      : std::runtime_error(message), status_(status) {}

  /// As a shell gives it: 127 if there is no such program, and else 126.
  int status() const { return status_; }

 private:
  int status_;
};

struct ProgramRun {
  Profile profile;
  /// The exit status, or 128 plus the signal that ended it.
  int status = 0;
};

/// `command` is a program, which is looked for on the PATH, and its arguments. It shares this
/// process's standard streams.
ProgramRun run_program(const std::vector<std::string>& command, bool counters);

}  // namespace meparalel
