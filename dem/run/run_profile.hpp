#pragma once

#include <optional>

#include "analysis/meparalel.hpp"
#include "dem/options/outputs.hpp"
#include "dem/report/packing_report.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace grainpack {

/// The profile of a run of `pack`, from construction on. It does nothing unless an option asks.
class RunProfile {
 public:
  explicit RunProfile(const Settings& settings);

  /// Null without a profile.
  lm::Observer* observer() { return profiler_ ? &*profiler_ : nullptr; }
  /// These must come last, as the first of them ends the recording.
  void add_outputs(Outputs& outputs);
  void watch(lm::Executor& exec);
  void note_result(const PackingReport& report);
  /// For a run that ends without its outputs.
  void write_files();
  /// For a terminal; empty without a profile.
  std::string text();

 private:
  using Form = std::string (meparalel::Report::*)() const;

  const meparalel::Report& report();
  void write(const std::filesystem::path& path, Form form);

  const Settings& settings_;
  std::vector<std::pair<std::filesystem::path, Form>> files_;
  std::optional<meparalel::Profiler> profiler_;
  std::optional<meparalel::Report> report_;
};

}  // namespace grainpack
