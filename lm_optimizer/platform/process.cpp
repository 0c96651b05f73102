#include "lm_optimizer/platform/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <map>

namespace lm {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::atomic<pid_t> running_program = 0;

/// A terminal sends its signals to the program too. One from `kill` reaches only this process.
void pass_on(int signal, siginfo_t* sender, void* /*context*/) {
  if (sender->si_code == SI_USER && running_program > 0) kill(running_program, signal);
}

void inherit_variables(std::vector<std::string>& variables) {
  const auto own = std::ssize(variables);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto replaces = [&](const std::string& variable) { return variable.starts_with(name); };
    if (std::none_of(variables.begin(), variables.begin() + own, replaces)) {
      variables.emplace_back(*entry);
    }
  }
}

pid_t spawn(const Process& process) {
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  const auto redirect = [&](int stream, const std::filesystem::path& file, int mode) {
    if (!file.empty()) posix_spawn_file_actions_addopen(&streams, stream, file.c_str(), mode, 0600);
  };
  redirect(STDIN_FILENO, process.input, O_RDONLY);
  redirect(STDOUT_FILENO, process.output, O_WRONLY | O_CREAT | O_TRUNC);
  redirect(STDERR_FILENO, process.errors, O_WRONLY | O_CREAT | O_TRUNC);
  const std::string& program = process.command.at(0);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, program.c_str(), &streams, nullptr, pointers_to(process.command).data(),
                   pointers_to(process.variables).data());
  posix_spawn_file_actions_destroy(&streams);
  if (error != 0) throw NotStarted(error, std::generic_category(), "cannot run " + program);
  return child;
}

}  // namespace

int run_process(Process process) {
  inherit_variables(process.variables);
  // While this signal is ignored, a child leaves no status.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = running_program = spawn(process);

  struct sigaction action{};
  action.sa_sigaction = pass_on;
  action.sa_flags = SA_SIGINFO;
  std::map<int, struct sigaction> earlier;
  if (process.relay_signals) earlier = {{SIGINT, {}}, {SIGTERM, {}}};
  for (auto& [signal, saved] : earlier) sigaction(signal, &action, &saved);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  running_program = 0;
  for (const auto& [signal, saved] : earlier) sigaction(signal, &saved, nullptr);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace lm
