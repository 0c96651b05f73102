// Runs another program, with no shell in between.
#pragma once

#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace lm {

struct Process {
  /// A program, which is looked for on the PATH, and its arguments.
  std::vector<std::string> command;
  /// Each is NAME=VALUE, and takes the place of this process's own.
  std::vector<std::string> variables;
  /// Files for the standard streams. An empty path shares this process's stream.
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path errors;
  /// Whether a `kill` with SIGINT or SIGTERM is passed on, and leaves this process running.
  bool relay_signals = false;
};

struct NotStarted : std::system_error {
  using std::system_error::system_error;
};

/// Waits for the exit status, which after a signal is 128 plus its number. Throws NotStarted.
int run_process(Process process);

}  // namespace lm
