#pragma once

#include <optional>

#include "analysis/meparalel.hpp"
#include "dem/options/outputs.hpp"
#include "dem/report/packing_report.hpp"
#include "lm_optimizer/exec/communicator.hpp"
#include "lm_optimizer/exec/executor.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {

/// The profile of a run of `pack`, from construction on. It does nothing unless an option asks.
/// Of several processes, all make each call, and only the first records.
class RunProfile {
 public:
  /// `processes` may be null.
  RunProfile(const Settings& settings, lm::Communicator* processes);

  /// Null where nothing is recorded.
  lm::Observer* observer() { return profiler_ ? &*profiler_ : nullptr; }
  /// These must come last, as the first of them ends the recording.
  void add_outputs(Outputs& outputs);
  void watch(lm::Executor& exec);
  void note_solved();
  void note_result(const PackingReport& report);
  /// For a run that ends without its outputs.
  void write_files();
  /// For --resources. It follows the outputs, so that it counts their memory too.
  void write_resources();
  /// For a terminal; empty without a profile.
  std::string text();

 private:
  using Form = std::string (meparalel::Report::*)() const;

  void survey_processes();
  const meparalel::Report& report();
  void write(const std::filesystem::path& path, Form form);

  const Settings& settings_;
  lm::Communicator* processes_;
  bool is_asked_for_;
  lm::Stopwatch elapsed_;
  /// When the solve began, and the time in communication until then.
  double solve_start_ = 0;
  double communication_before_solve_ = 0;
  double solve_communication_share_ = 0;
  std::vector<std::pair<std::filesystem::path, Form>> files_;
  std::optional<meparalel::Profiler> profiler_;
  std::optional<meparalel::Report> report_;
};

}  // namespace grainpack
