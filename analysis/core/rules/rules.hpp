// A rule looks at a profile, and says what to change and how much time that would save.
//
// Wrong advice is worse than none, so each rule asks for the signs of a fault that can be mended,
// and predicts at the low end. benchmarks/advice tests the rules by making the changes.
#pragma once

#include "analysis/core/profile.hpp"
#include "analysis/core/timeline/critical_path.hpp"

namespace meparalel {

/// Launching a kernel that is shorter than this costs about as much as running it.
inline constexpr double tiny_kernel_seconds = 10e-6;
/// Counting slowed the first release's calls, and left gaps of up to this much per launch.
inline constexpr double counting_gap_seconds = 50e-6;

using Findings = std::vector<Finding>;

/// Turns a change in the GPU's work into a saving for the whole run, and keeps the findings that
/// are worth making.
class Appraisal {
 public:
  /// `working` is the trace's `working_seconds`.
  Appraisal(const Profile& profile, double working);

  const Profile& profile() const { return profile_; }
  const Trace& trace() const { return profile_.trace; }
  const CriticalPath& path() const { return path_; }

  /// For a change after which some operations take `factor` of their time, and that adds `cost`.
  void add(Finding finding, const std::vector<std::size_t>& operations, double factor,
           double cost = 0);
  /// For a finding that knows its saving, which comes out of these operations or these times.
  void add_for_operations(Finding finding, const std::vector<std::size_t>& operations);
  void add_for_times(Finding finding, const std::vector<Period>& times);

  Findings take() { return std::move(findings_); }

 private:
  /// `shares` is the time concerned, by stage.
  void keep(Finding finding, const std::vector<double>& shares);

  const Profile& profile_;
  CriticalPath path_;
  /// For each operation, a place in `Profile::stages`, or their number if it is in none.
  std::vector<std::size_t> stage_of_;
  double least_saving_ = 0;
  Findings findings_;
};

/// From the counters and the lines of each kernel.
void find_kernel_faults(Appraisal& appraisal);
/// From the copies between host and GPU.
void find_copy_faults(Appraisal& appraisal);
/// From the times in which the GPU has no work.
void find_gap_faults(Appraisal& appraisal);
/// From what the program declared of its stages, its iterations and its job.
void find_algorithm_faults(const Profile& profile, Findings& findings);
/// From the differences between several processes.
void find_process_faults(const Trace& trace, Findings& findings);

/// Those that are worth a change, the greatest gain first.
Findings apply_rules(const Profile& profile);

}  // namespace meparalel
