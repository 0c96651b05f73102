#include "dem/speedup/machine_load.hpp"

#include <sched.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <fstream>
#include <sstream>

#include "analysis/core/trace.hpp"
#include "lm_optimizer/exec/threads.hpp"

namespace grainpack::timing {
namespace {

std::vector<int> allowed_cpus() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof set, &set);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
  }
  return cpus;
}

}  // namespace

LoadClocks read_load_clocks() {
  const std::vector<int> cpus = allowed_cpus();
  std::ifstream proc_stat("/proc/stat");
  tms own{};
  times(&own);
  const double own_ticks = own.tms_utime + own.tms_stime + own.tms_cutime + own.tms_cstime;
  return {meparalel::now(), (busy_ticks(proc_stat, cpus) - own_ticks) / sysconf(_SC_CLK_TCK),
          static_cast<int>(cpus.size())};
}

double busy_ticks(std::istream& proc_stat, const std::vector<int>& cpus) {
  // The columns are user, nice, system, idle, iowait, irq, softirq, and what a hypervisor stole.
  constexpr std::array is_busy{true, true, true, false, false, true, true, true};
  double sum = 0;
  for (std::string line; std::getline(proc_stat, line) && line.starts_with("cpu");) {
    // The first line is the sum over all CPUs.
    if (line.starts_with("cpu ")) continue;
    std::istringstream columns(line.substr(3));
    if (int cpu = 0; !(columns >> cpu) || std::ranges::count(cpus, cpu) == 0) continue;
    for (const bool counts : is_busy) {
      if (double ticks = 0; columns >> ticks && counts) sum += ticks;
    }
  }
  return sum;
}

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

int allowed_cores() {
  const double cpus = allowed_cpus().size();
  return static_cast<int>(std::min(cpus, std::ceil(lm::cpu_quota().value_or(cpus))));
}

}  // namespace grainpack::timing
