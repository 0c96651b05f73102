#pragma once

#include <array>
#include <csignal>
#include <exception>
#include "lm_optimizer/exec/communicator.hpp"

namespace grainpack::cli {

/// From here on, a signal that ends the program takes a half-written file with it, and a file past
/// the size limit is a failed write, as on a full disk.
void prepare_for_signals();

/// A signal asked the program to end.
struct Interrupted : std::exception {
  explicit Interrupted(int signal_number) : signal(signal_number) {}

  /// Ends the program by that signal, so that a shell's loop around it ends too.
  [[noreturn]] void die() const;

  int signal;
};

/// While it lives, SIGINT and SIGTERM are noted, and do not end the program.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// Throws Interrupted if one has come, to any of the processes.
  void check(lm::Communicator& processes) const;

 private:
  std::array<struct sigaction, 2> before_{};
};

}  // namespace grainpack::cli
