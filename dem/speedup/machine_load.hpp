// How much of the machine other programs take.
#pragma once

#include <istream>
#include <vector>

namespace grainpack::timing {

/// Two readings tell the load between them.
struct LoadClocks {
  double wall_seconds = 0;
  /// The CPU time that others have had of the CPUs which this process may run on.
  double others_seconds = 0;
  int cpus = 1;
};

LoadClocks read_load_clocks();

/// The ticks in which some CPUs were not idle, from the text of /proc/stat.
double busy_ticks(std::istream& proc_stat, const std::vector<int>& cpus);

/// The CPU time of the calling thread.
double thread_cpu_seconds();

/// How many threads can run at once, within the affinity and the CPU quota.
int allowed_cores();

}  // namespace grainpack::timing
