#include "lm_optimizer/exec/threads.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

namespace lm {
namespace {

/// Waking a thread takes about this long, so a shorter wait is spent awake.
constexpr std::chrono::microseconds awake_wait{50};

thread_local bool within_loop = false;

/// A place to sleep at. Whoever makes the awaited condition true calls `wake` afterwards.
class Bell {
 public:
  /// With `polite`, other threads get the core even during the short wait.
  template <class Condition>
  void await(Condition holds, bool polite) {
    const auto until = std::chrono::steady_clock::now() + awake_wait;
    while (std::chrono::steady_clock::now() < until) {
      if (holds()) return;
      if (polite) std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    signal_.wait(lock, holds);
    --sleepers_;
  }

  void wake() {
    if (sleepers_ == 0) return;
    {
      const std::scoped_lock all_asleep(mutex_);
    }
    signal_.notify_one();
  }

 private:
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable signal_;
};

/// The helpers of one calling thread. Each thread has its own run of chunks, the same in every loop
/// so that they stay in its cache, and then takes what is left of the others' runs.
class Team {
 public:
  explicit Team(int threads) : runs_(threads) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() {
    ending_ = true;
    work_.wake();
    for (std::thread& helper : helpers_) helper.join();
  }

  Index threads() const { return std::ssize(runs_); }

  void share(Index chunks, ChunkWork work, const void* context) {
    const Index runs = std::min(threads(), chunks);
    hire(runs - 1);
    work_on_ = work;
    context_ = context;
    unfinished_ = chunks;
    runs_in_use_ = runs;
    for (Index k = 0; k < runs; ++k) {
      runs_[k].end = chunks * (k + 1) / runs;
      runs_[k].left.store(runs_[k].end - chunks * k / runs, std::memory_order_release);
    }
    ++loops_;
    work_.wake();
    take_chunks(0);
    done_.await([&] { return unfinished_ == 0; }, false);
  }

 private:
  struct alignas(64) Run {
    std::atomic<Index> left = 0;
    Index end = 0;
  };

  void hire(Index helpers) {
    try {
      while (std::ssize(helpers_) < helpers && !refused_)
        helpers_.emplace_back([this, rank = std::ssize(helpers_) + 1] { help(rank); });
    } catch (const std::system_error&) {
      refused_ = true;  // At a limit on threads or memory, fewer do the same work.
    }
  }

  void help(Index rank) {
    within_loop = true;
    for (Index seen = 0;;) {
      work_.await([&] { return loops_ != seen || ending_; }, true);
      seen = loops_;
      // Each helper wakes the next, which spares the caller the system calls.
      if (ending_ || unfinished_ > 1) work_.wake();
      if (ending_) return;
      take_chunks(rank);
    }
  }

  /// A loop cannot end while one of its chunks is held, so its plain fields are read only then.
  void take_chunks(Index rank) {
    const Index runs = runs_in_use_;
    Index taken = 0;
    for (Index k = 0; k < runs; ++k) {
      Run& run = runs_[(rank + k) % runs];
      while (run.left > 0) {
        const Index left = run.left--;
        if (left <= 0) break;
        work_on_(context_, run.end - left);
        ++taken;
      }
    }
    if (taken > 0 && (unfinished_ -= taken) == 0) done_.wake();
  }

  alignas(64) std::atomic<Index> loops_ = 0;
  std::atomic<Index> runs_in_use_ = 0;
  std::atomic<bool> ending_ = false;
  bool refused_ = false;
  ChunkWork work_on_ = nullptr;
  const void* context_ = nullptr;
  std::vector<Run> runs_;
  alignas(64) std::atomic<Index> unfinished_ = 0;
  alignas(64) Bell work_;
  Bell done_;
  std::vector<std::thread> helpers_;
};

thread_local std::unique_ptr<Team> own_team;

/// Of one control group, in version 2's file or in version 1's two.
std::optional<double> quota_in(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::optional(quota / period) : std::nullopt;
}

}  // namespace

void share_chunks(int threads, Index chunks, ChunkWork work, const void* context) {
  if (threads <= 1 || chunks <= 1 || within_loop) {
    for (Index chunk = 0; chunk < chunks; ++chunk) work(context, chunk);
    return;
  }
  // A forked child has none of the helpers, so it could never join them.
  [[maybe_unused]] static const int forgets_team =
      pthread_atfork(nullptr, nullptr, [] { std::ignore = own_team.release(); });
  if (!own_team || own_team->threads() != threads) own_team = std::make_unique<Team>(threads);
  within_loop = true;
  own_team->share(chunks, work, context);
  within_loop = false;
}

int default_threads(int processes) {
  static const std::optional<double> quota = cpu_quota();
  const double threads = omp_get_max_threads();
  if (processes == 1)
    return static_cast<int>(std::min(threads, std::ceil(quota.value_or(threads))));
  const double cores =
      std::min<double>(std::thread::hardware_concurrency(), quota.value_or(INFINITY));
  return static_cast<int>(std::clamp(cores / processes, 1.0, threads));
}

std::optional<double> cpu_quota(const std::filesystem::path& root) {
  std::optional<double> least;
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is ID:CONTROLLERS:PATH, and version 2 names no controllers.
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos)
      continue;
    // In a container the path may not exist, and the top folder is then the group.
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      const auto quota =
          quota_in(root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu") / group);
      if (quota) least = std::min(*quota, least.value_or(*quota));
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace lm
