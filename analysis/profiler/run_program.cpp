#include "analysis/profiler/run_program.hpp"

#include <fmt/format.h>

#include <fstream>

#include "analysis/core/recorder.hpp"
#include "analysis/core/trace_json.hpp"
#include "analysis/profiler/roofs.hpp"
#include "lm_optimizer/platform/files.hpp"
#include "lm_optimizer/platform/module_path.hpp"
#include "lm_optimizer/platform/process.hpp"

namespace meparalel {
namespace {

namespace fs = std::filesystem;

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
  const lm::TemporaryFolder folder;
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
  const int status =
      lm::run_process({.command = command, .variables = variables, .relay_signals = true});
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
