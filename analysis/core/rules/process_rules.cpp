// These rules are for a job of several processes. One that has less to compute waits for the
// others inside its next sum or exchange, so imbalance shows as communication too.
#include <fmt/format.h>

#include "analysis/core/quantities.hpp"
#include "analysis/core/rules/rules.hpp"

namespace meparalel {
namespace {

void find_imbalance(const Trace& trace, Findings& findings) {
  // Cores that do equal work differ by some percent.
  constexpr double least_share = 0.1;
  const RankSpread& computing = trace.processes->computing_seconds;
  const RankSpread& owned = trace.processes->owned_spheres;
  const double excess = computing.most - computing.mean;
  if (!(excess > least_share * trace.seconds)) return;
  const bool owns_more =
      owned.rank_of_most == computing.rank_of_most && owned.most > (1 + least_share) * owned.mean;
  findings.push_back(
      {.rule = "imbalance",
       .evidence =
           fmt::format("rank {} computes for {}, and the mean is {}{}", computing.rank_of_most,
                       with_unit(computing.most, "s"), with_unit(computing.mean, "s"),
                       owns_more ? fmt::format("; it owns {:.2f} times the mean count of spheres",
                                               owned.most / owned.mean)
                                 : ""),
       .advice = owns_more ? "Move the cuts, so that this process has fewer spheres."
                           : "Check that all processes have equal cores or GPUs, with no other "
                             "work on them. If so, share out what this process does alone.",
       .saved_seconds = excess});
}

void find_communication_share(const Trace& trace, Findings& findings) {
  // Below this, even free communication would gain less than a third.
  constexpr double least_share = 0.25;
  const Processes& processes = *trace.processes;
  // The busiest process waits the least, so its time is the nearest to the cost of the messages.
  const double least = processes.communication_seconds.least;
  if (!(least > least_share * trace.seconds)) return;
  findings.push_back(
      {.rule = "communication",
       .evidence = fmt::format("every process spends at least {} of the run in sums and exchanges",
                               percent(least / trace.seconds)),
       .advice = "Check that each process has a core of its own, and that MPI uses the fastest "
                 "network. Fewer processes would each wait less. In the code, join sums, and "
                 "overlap exchanges with computing.",
       .saved_seconds = least / 2});
}

}  // namespace

void find_process_faults(const Trace& trace, Findings& findings) {
  find_imbalance(trace, findings);
  find_communication_share(trace, findings);
}

}  // namespace meparalel
