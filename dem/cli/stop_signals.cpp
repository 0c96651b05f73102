#include "dem/cli/stop_signals.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "lm_optimizer/platform/files.hpp"

namespace grainpack::cli {
namespace {

constexpr std::array stopping_signals{SIGINT, SIGTERM};

std::atomic<int> received_signal = 0;

void end_by(int signal) {
  lm::discard_unfinished_file();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Returns the handling before. A signal that was ignored stays so, as with `nohup`, and in a
/// script's background jobs.
struct sigaction handle(int signal, void (*handler)(int)) {
  struct sigaction before{};
  struct sigaction now{};
  now.sa_handler = handler;
  now.sa_flags = SA_RESTART;
  sigaction(signal, nullptr, &before);
  if (before.sa_handler != SIG_IGN) sigaction(signal, &now, nullptr);
  return before;
}

}  // namespace

void prepare_for_signals() {
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) handle(signal, end_by);
  std::signal(SIGXFSZ, SIG_IGN);
}

void Interrupted::die() const {
  std::fflush(nullptr);
  end_by(signal);
  std::_Exit(128 + signal);
}

StopSignals::StopSignals() {
  // A second signal is only noted too, as `timeout` and batch systems send theirs twice.
  for (std::size_t k = 0; k < before_.size(); ++k) {
    before_[k] = handle(stopping_signals[k], [](int signal) { received_signal = signal; });
  }
}

StopSignals::~StopSignals() {
  for (std::size_t k = 0; k < before_.size(); ++k) {
    sigaction(stopping_signals[k], &before_[k], nullptr);
  }
}

void StopSignals::check(lm::Communicator& processes) const {
  if (const int signal = processes.max<int>(received_signal); signal != 0)
    throw Interrupted(signal);
}

}  // namespace grainpack::cli
