// Profiles a CUDA program that knows nothing of Meparalel.
#pragma once

#include "analysis/core/profile.hpp"
#include "analysis/core/recorder.hpp"

namespace meparalel {

struct ProgramRun {
  Profile profile;
  /// The exit status, or 128 plus the signal that ended it.
  int status = 0;
};

/// `command` is a program, which is looked for on the PATH, and its arguments. It shares this
/// process's standard streams. With `repeats` over 1, it is timed that often, and once more if it
/// is counted; a run that fails is the last, and is the one shown. Throws lm::NotStarted.
ProgramRun run_program(const std::vector<std::string>& command, const RunRequest& request,
                       int repeats);

}  // namespace meparalel
