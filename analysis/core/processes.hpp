// How the processes of one job shared its work. The size of this does not grow with their number.
#pragma once

#include <array>
#include <string>

#include "analysis/core/counters.hpp"
#include "analysis/core/table.hpp"

namespace meparalel {

/// A process's time in calls to the others, which includes waiting for them.
struct Communication {
  double summing_seconds = 0;
  double exchanging_seconds = 0;

  double seconds() const { return summing_seconds + exchanging_seconds; }
  Communication& operator+=(const Communication& more) {
    summing_seconds += more.summing_seconds;
    exchanging_seconds += more.exchanging_seconds;
    return *this;
  }
  Communication operator-(const Communication& earlier) const {
    return {summing_seconds - earlier.summing_seconds,
            exchanging_seconds - earlier.exchanging_seconds};
  }
};

/// Of one quantity, over the processes.
struct RankSpread {
  double least = absent;
  double mean = absent;
  double most = absent;
  /// The lowest rank that has the most.
  int rank_of_most = 0;
};

struct Processes {
  int count = 1;
  int machines = 1;
  /// All the time that is not in communication.
  RankSpread computing_seconds;
  RankSpread communication_seconds;
  /// In exchanges.
  RankSpread sent_bytes;
  RankSpread owned_spheres;
  RankSpread ghost_spheres;
  /// Resident in the host's memory.
  RankSpread peak_bytes;

  double communication_share() const {
    return communication_seconds.mean / (communication_seconds.mean + computing_seconds.mean);
  }
};

struct SpreadField {
  RankSpread Processes::* member;
  const char* key;
  const char* label;
  /// Empty for a count.
  std::string_view unit;
};

inline constexpr std::array<SpreadField, 6> spread_fields{
    {{&Processes::computing_seconds, "computing_seconds", "computing", "s"},
     {&Processes::communication_seconds, "communication_seconds", "communication", "s"},
     {&Processes::sent_bytes, "sent_bytes", "sent", "B"},
     {&Processes::owned_spheres, "owned_spheres", "owned spheres", ""},
     {&Processes::ghost_spheres, "ghost_spheres", "ghost spheres", ""},
     {&Processes::peak_bytes, "peak_bytes", "peak memory", "B"}}};

/// "8 processes on 2 machines".
std::string processes_text(const Processes& processes);

/// A row for each quantity.
Table spread_table(const Processes& processes);

}  // namespace meparalel
