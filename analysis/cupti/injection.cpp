// The part of `meparalel run` that the CUDA driver and NVTX load into the profiled program.
//
// The trace is written once: when the program exits, when the window shuts, or when a signal would
// end the program. In the last two cases a thread of this module writes it.
#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <semaphore>
#include <thread>

#include "analysis/core/trace_json.hpp"
#include "analysis/cupti/recorder.hpp"
#include "lm_optimizer/platform/files.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): CUPTI exports it, and no header declares it.
extern "C" CUptiResult cuptiNvtxInitialize2(void* get_export_table);

namespace meparalel {
namespace {

/// How often the writer looks at the clock for the window's end.
constexpr std::chrono::milliseconds window_tick{10};
/// A signal's thread may hold a lock that the writer needs, so it waits no longer than this.
constexpr std::chrono::seconds longest_writing{20};

class Injection {
 public:
  explicit Injection(const std::filesystem::path& folder)
      : folder_(folder),
        request_(request_from(Json::parse(std::ifstream(folder / run_request_file)))) {
    starting_.begin = now();
    ActivityLog::open_at(request_.capture_range ? INFINITY : request_.origin + request_.delay);
    recorder_.emplace(request_.counters, [this](DriverCalls& calls) { watch_range(calls); });
    starting_.end = now();
  }

  /// A forked child inherits the handlers, and nothing that CUDA could work with.
  bool is_own_process() const { return getpid() == process_; }

  void at_exit() {
    std::call_once(written_, [&] {
      recorder_->wait();
      write(now(), true);
    });
  }

  /// For a signal's handler.
  void write_and_wait() {
    if (done_) return;
    shut_at_ = now();
    signalled_ = true;
    wake_.release();
    for (auto waited = window_tick; !done_ && waited < longest_writing; waited += window_tick)
      std::this_thread::sleep_for(window_tick);
  }

  /// The writer's thread.
  void serve() {
    if (!request_.duration) wake_.acquire();
    while (request_.duration && !wake_.try_acquire_for(window_tick)) {
      const double paused = recorder_->paused_seconds();
      shut_at_ = now();
      if (shut_at_ - paused >= ActivityLog::opening() + *request_.duration) break;
    }
    std::call_once(written_, [&] {
      write(shut_at_, signalled_);
      if (request_.then_stop && !signalled_) kill(process_, SIGTERM);
    });
  }

 private:
  void watch_range(DriverCalls& calls) {
    if (!request_.capture_range) return;
    calls.after({"cuProfilerStart"}, [this](const CUpti_CallbackData&) {
      if (known(ActivityLog::opening())) return;
      // The work that is still queued is no part of the range.
      cuCtxSynchronize();
      ActivityLog::open_at(now() + request_.delay);
    });
    calls.before({"cuProfilerStop"}, [this](const CUpti_CallbackData&) {
      if (done_ || !known(ActivityLog::opening())) return;
      recorder_->wait();
      shut_at_ = now();
      wake_.release();
      done_.wait(false);
    });
  }

  /// `lasts` says that the window stays open until the process ends.
  void write(double end, bool lasts) {
    try {
      const double begin = std::min(ActivityLog::opening(), end);
      Trace trace{.seconds = end};
      std::vector<Period> pauses = recorder_->finish(trace);
      if (starting_.end > begin)
        pauses.insert(pauses.begin(), {std::max(starting_.begin, begin), starting_.end});
      cut_pauses(trace, begin, pauses);
      if (begin == end) trace.remarks.emplace_back("The program ended before the window opened.");
      const std::string text = text_of(json_of(trace));
      // The program's own end goes on from here.
      lm::write_text(folder_ / fmt::format("{}.json", process_),
                     fmt::format(R"({{"resumed": {}, "trace": {}}})",
                                 text_of(lasts && begin < end ? now() : absent), text));
    } catch (const std::exception& error) {
      fmt::print(stderr, "meparalel: error: {}\n", error.what());
    }
    done_ = true;
    done_.notify_all();
  }

  std::filesystem::path folder_;
  RunRequest request_;
  pid_t process_ = getpid();
  std::optional<CuptiRecorder> recorder_;
  /// The time that CUPTI took to start.
  Period starting_;

  std::counting_semaphore<> wake_{0};
  std::atomic<double> shut_at_ = 0;
  std::atomic<bool> signalled_ = false;
  std::once_flag written_;
  std::atomic<bool> done_ = false;
};

/// Never destroyed, as the program's threads may be in its handlers while the process ends.
Injection* injection = nullptr;

void write_at_exit() {
  if (injection->is_own_process()) injection->at_exit();
}

void write_and_die(int signal) {
  if (injection->is_own_process()) injection->write_and_wait();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Only the signals that the program leaves to end it.
void watch_signals() {
  for (const int signal : {SIGABRT, SIGINT, SIGTERM}) {
    struct sigaction before{};
    if (sigaction(signal, nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
      std::signal(signal, write_and_die);
  }
}

void start_writer() {
  // The thread takes none of the program's signals.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread([] { injection->serve(); }).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

/// Returns whether this process is being recorded.
bool inject() try {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const char* folder = std::getenv(run_folder_variable);
  if (folder == nullptr) return false;
  if (injection == nullptr) {
    injection = new Injection(folder);
    start_writer();
    watch_signals();
  }
  // Each time, so that it comes before the handlers of CUDA, which may start after NVTX.
  std::atexit(write_at_exit);
  return true;
} catch (const std::exception& error) {
  fmt::print(stderr, "meparalel: error: {}\n", error.what());
  return false;
}

}  // namespace
}  // namespace meparalel

// NOLINTBEGIN(readability-identifier-naming): the driver and NVTX look for these names.
extern "C" int InitializeInjection() {
  meparalel::inject();
  return 1;
}

extern "C" int InitializeInjectionNvtx2(void* get_export_table) {
  return meparalel::inject() && cuptiNvtxInitialize2(get_export_table) == CUPTI_SUCCESS ? 1 : 0;
}
// NOLINTEND(readability-identifier-naming)
