// Meparalel as a library: profiles the stages of any program, on a GPU or on the host.
//
//   meparalel::Profiler profiler;
//   { lm::ScopedStage stage(&profiler, "add", {.bytes = 12.0 * n, .flops = n}); add<<<...>>>(); }
//   std::cout << profiler.finish().text();
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "lm_optimizer/trace/observer.hpp"

namespace lm {
class Communicator;
}

namespace meparalel {

struct Processes;
struct Profile;

/// A run's stages, what bounds each, and what to change.
class Report {
 public:
  explicit Report(Profile profile);

  /// For a terminal.
  std::string text() const;
  std::string json() const;
  /// One page, with nothing to fetch.
  std::string html() const;
  /// A timeline that Perfetto opens.
  std::string perfetto() const;
  /// Writes `json()` or `html()`, by the extension. Throws std::runtime_error.
  void save(const std::filesystem::path& path) const;

  /// For Meparalel's own programs. The type is no part of the public interface.
  const Profile& profile() const { return *profile_; }

 private:
  std::shared_ptr<const Profile> profile_;
};

struct ProfilerOptions {
  std::string title = "program";
  /// Whether to trace CUDA. Where that cannot be done, the report says why, and uses timers.
  bool gpu = true;
  /// Whether to read hardware counters too. This replays some launches, and takes seconds.
  bool counters = false;
  /// The host threads that the computation may use; 0 means all.
  int threads = 0;
};

/// Records from its construction until `finish`. One thread marks the stages, and only one
/// profiler at a time can trace CUDA. A stage inside another takes its time from the outer one.
class Profiler : public lm::Observer {
 public:
  explicit Profiler(const ProfilerOptions& options = {});
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler() override;

  void begin(std::string_view stage) override;
  void end(std::string_view stage, const lm::Work& work) noexcept override;
  void iterated(double cost, bool accepted, int inner_iterations) override;
  void approached(std::string_view quantity, double value, double goal) override;

  /// Says where the computation runs, if that was not known at the start. `threads` as above.
  void runs_on(bool gpu, int threads);
  /// Notes something about the job, such as its size.
  void fact(const std::string& name, double value);
  /// Notes something about the result. `meparalel compare` warns if two runs differ in it.
  void quality(const std::string& name, double value);

  /// These two are for grainpack's own jobs of processes, and their types are not public. The
  /// first comes before any stage, and the second before `finish`.
  void runs_among(const lm::Communicator& processes);
  void surveyed(const Processes& processes);

  /// Ends the recording, once. It measures the processor's ceilings if they are not in the cache.
  Report finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace meparalel
