// The part of `meparalel run` that the CUDA driver loads into the profiled program.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "analysis/core/recorder.hpp"
#include "analysis/core/trace_json.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace meparalel {
namespace {

struct Injection {
  std::unique_ptr<Recorder> recorder;
  pid_t process = 0;
  std::string folder;
  double origin = 0;
  /// The time that CUPTI took to start.
  Period starting;
};

Injection* injection = nullptr;

void write_injected_trace() try {
  // A forked child inherits the handler, and nothing that CUDA could work with.
  if (getpid() != injection->process) return;
  injection->recorder->wait();
  Trace trace{.seconds = now()};
  std::vector<Period> pauses = injection->recorder->finish(trace);
  pauses.insert(pauses.begin(), injection->starting);
  cut_pauses(trace, injection->origin, pauses);
  const std::string text = text_of(json_of(trace));
  // The program's own end goes on from here.
  lm::write_text(fmt::format("{}/{}.json", injection->folder, injection->process),
                 fmt::format(R"({{"resumed": {}, "trace": {}}})", now(), text));
} catch (const std::exception& error) {
  fmt::print(stderr, "meparalel: error: {}\n", error.what());
}

}  // namespace
}  // namespace meparalel

// NOLINTNEXTLINE(readability-identifier-naming): the driver looks for this name.
extern "C" int InitializeInjection() {
  using namespace meparalel;
  const char* folder = std::getenv(run_folder_variable);
  const char* origin = std::getenv(run_origin_variable);
  if (folder == nullptr || origin == nullptr || injection != nullptr) return 1;
  const double begin = now();
  injection = new Injection{.recorder = std::unique_ptr<Recorder>(meparalel_make_recorder(
                                std::getenv(run_counters_variable) != nullptr)),
                            .process = getpid(),
                            .folder = folder,
                            .origin = std::atoll(origin) * 1e-9,
                            .starting = {begin, now()}};
  std::atexit(write_injected_trace);
  return 1;
}
