#include "analysis/profiler/process_survey.hpp"

#include <cstdlib>

#include "lm_optimizer/platform/proc_field.hpp"

namespace meparalel {
namespace {

/// The figure of `getrusage` starts as that of the parent, which here may be a launcher.
double peak_resident_bytes() {
  const std::string kibibytes = lm::proc_field("/proc/self/status", "VmHWM");
  return kibibytes.empty() ? absent : 1024 * std::strtod(kibibytes.c_str(), nullptr);
}

}  // namespace

Communication communication_of(const lm::Communicator& processes) {
  return {processes.traffic.summing_seconds, processes.traffic.exchanging_seconds};
}

Processes survey(lm::Communicator& processes, double seconds) {
  const auto own = [&](double value) {
    return RankSpread{value, value / processes.size(), value, processes.rank()};
  };
  const double communication = communication_of(processes).seconds();
  const lm::Traffic& traffic = processes.traffic;
  Processes all{.machines = processes.place().rank_on_machine == 0 ? 1 : 0,
                .computing_seconds = own(seconds - communication),
                .communication_seconds = own(communication),
                .sent_bytes = own(traffic.sent_bytes),
                .owned_spheres = own(traffic.owned_rows),
                .ghost_spheres = own(traffic.ghost_rows),
                .peak_bytes = own(peak_resident_bytes())};
  processes.join_each(std::span(&all, 1), [](Processes joined, const Processes& later) {
    joined.count += later.count;
    joined.machines += later.machines;
    for (const SpreadField& field : spread_fields) {
      RankSpread& spread = joined.*field.member;
      const RankSpread& other = later.*field.member;
      if (other.most > spread.most) spread.rank_of_most = other.rank_of_most;
      spread.least = std::fmin(spread.least, other.least);
      spread.mean += other.mean;
      spread.most = std::fmax(spread.most, other.most);
    }
    return joined;
  });
  return all;
}

}  // namespace meparalel
