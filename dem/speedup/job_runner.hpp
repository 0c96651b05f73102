#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include "dem/speedup/request.hpp"
#include "lm_optimizer/exec/executor.hpp"

namespace grainpack::timing {

/// Runs the requested job on this machine: solves in this process, and commands in a child.
class JobRunner final : public Runner {
 public:
  /// `program` is the grainpack executable.
  JobRunner(const Request& request, std::filesystem::path program)
      : request_(request), program_(std::move(program)) {}

  Solve warm_up(const Method& method) override;
  void check_room(const Case& what) override;
  Solve solve(const Case& what, double time_limit, bool watched) override;
  double command(const Case& what, double time_limit) override;
  LoadClocks load_clocks() override { return read_load_clocks(); }

 private:
  Job job_for(const Case& what) const;
  lm::Executor& executor(const Method& method);

  const Request& request_;
  std::filesystem::path program_;
  /// Kept from run to run, so that a warm-up also fills the GPU's memory pool. By back end and
  /// threads.
  std::map<std::pair<lm::Backend, int>, std::unique_ptr<lm::Executor>> executors_;
};

}  // namespace grainpack::timing
