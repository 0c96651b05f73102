#include "analysis/profiler/run_program.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstring>
#include <fstream>

#include "analysis/core/files.hpp"
#include "analysis/core/recorder.hpp"
#include "analysis/core/trace_json.hpp"
#include "analysis/profiler/roofs.hpp"
#include "lm_optimizer/trace/module_path.hpp"

namespace meparalel {
namespace {

namespace fs = std::filesystem;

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

int spawn_and_wait(const std::vector<std::string>& command, std::vector<std::string> variables) {
  const std::size_t own = variables.size();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto replaces = [&](const std::string& variable) { return variable.starts_with(name); };
    if (std::none_of(variables.begin(), variables.begin() + own, replaces)) {
      variables.emplace_back(*entry);
    }
  }
  // While this signal is ignored, a child leaves no status.
  std::signal(SIGCHLD, SIG_DFL);
  pid_t process = 0;
  if (const int error = posix_spawnp(&process, command.front().c_str(), nullptr, nullptr,
                                     pointers_to(command).data(), pointers_to(variables).data())) {
    throw NotStarted(fmt::format("cannot run {}: {}", command.front(), std::strerror(error)),
                     error == ENOENT ? 127 : 126);
  }

  running_program = process;
  struct sigaction action {};
  action.sa_sigaction = pass_on;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  std::map<int, struct sigaction> earlier{{SIGINT, {}}, {SIGTERM, {}}};
  for (auto& [signal, saved] : earlier) sigaction(signal, &action, &saved);
  int status = 0;
  waitpid(process, &status, 0);
  running_program = 0;
  for (const auto& [signal, saved] : earlier) sigaction(signal, &saved, nullptr);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Of the processes that used CUDA, the trace with the most work, prolonged to the run's end.
std::optional<Trace> busiest_trace(const fs::path& folder, double end) {
  std::optional<Trace> busiest;
  int busy_processes = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    if (file.path().extension() != ".json") continue;
    const Json json = Json::parse(std::ifstream(file.path()));
    Trace trace = trace_from(json.at("trace"));
    trace.seconds += std::max(end - json.at("resumed").get<double>(), 0.0);
    busy_processes += trace.operations.empty() ? 0 : 1;
    if (!busiest || trace.operations.size() > busiest->operations.size())
      busiest = std::move(trace);
  }
  if (busy_processes > 1) {
    busiest->remarks.push_back(
        fmt::format("{} processes used the GPU, and this shows the busiest.", busy_processes));
  }
  return busiest;
}

}  // namespace

ProgramRun run_program(const std::vector<std::string>& command, bool counters) {
  const TemporaryFolder folder;
  std::vector variables{fmt::format("{}={}", run_folder_variable, folder.path().string())};
  if (counters) variables.push_back(fmt::format("{}=1", run_counters_variable));
  std::string no_trace = "the program used no GPU, or did not end through exit()";
  try {
    // The driver passes over a module that it cannot load, and says nothing.
    lm::module_symbol(recorder_module, "InitializeInjection");
    variables.push_back("CUDA_INJECTION64_PATH=" + lm::module_path(recorder_module).string());
  } catch (const std::runtime_error& error) {
    no_trace = error.what();
  }

  const double origin = now();
  variables.push_back(fmt::format("{}={:.0f}", run_origin_variable, origin * 1e9));
  const int status = spawn_and_wait(command, std::move(variables));
  const double end = now();

  Trace trace =
      busiest_trace(folder.path(), end)
          .value_or(Trace{.seconds = end - origin, .remarks = {untraced_remark(no_trace)}});
  trace.title = fmt::to_string(fmt::join(command, " "));
  trace.on_gpu = trace.gpu.has_value();
  trace.quality["exit_status"] = status;
  add_roofs(trace, 0);
  return {analyse(std::move(trace)), status};
}

}  // namespace meparalel
