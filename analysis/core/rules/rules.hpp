// A rule looks at a profile, and says what to change and how much time that would save.
#pragma once

#include "analysis/core/profile.hpp"

namespace meparalel {

/// Launching a kernel that is shorter than this costs about as much as running it.
inline constexpr double tiny_kernel_seconds = 10e-6;
/// Counting slows the host's calls, and leaves gaps of up to this much per launch.
inline constexpr double counting_gap_seconds = 50e-6;

using Findings = std::vector<Finding>;

/// From the counters of one kernel.
void find_kernel_faults(const Profile& profile, const StageProfile& stage, Findings& findings);
/// From the launches, copies and gaps of one stage.
void find_timeline_faults(const Profile& profile, const StageProfile& stage, Findings& findings);
/// From what the program declared of its stages, its iterations and its job.
void find_algorithm_faults(const Profile& profile, Findings& findings);

/// Those that are worth a change, the greatest gain first.
Findings apply_rules(const Profile& profile);

}  // namespace meparalel
