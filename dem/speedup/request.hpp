// From the options of `speedup` to a job and a ladder.
#pragma once

#include "dem/options/settings.hpp"
#include "dem/speedup/ladder.hpp"
#include "dem/speedup/process_study.hpp"

namespace grainpack::timing {

struct Request {
  Job job;
  /// The container or a list of diameters settles the count, so the ladder has one rung.
  bool fixed_count = false;
  /// What every packing must come to, if its state is `free`.
  std::optional<double> solid_fraction;
  /// The options of `pack` that state the job, less what differs from case to case. A switch has
  /// no value.
  meparalel::Facts options;
  /// Empty unless commands need it, for the tables that no flag states.
  std::filesystem::path job_file;
  /// It has no methods if only processes are to be timed.
  Ladder ladder;
  /// Rising. With any, `process_study` is set, and has no runs yet.
  std::vector<int> processes;
  std::optional<ProcessStudy> process_study;
  meparalel::Facts hardware;
  std::vector<std::string> notes;
};

/// The ladder without `--threads`: all cores, and the powers of two just below. Serial is the rung
/// of one thread.
std::vector<int> usual_threads(int cores);

/// Throws InputError if the job makes no sense at the top rung, or its back end is not to be had.
Request read_request(const Settings& settings, const Warn& warn,
                     const std::filesystem::path& job_file = {});

}  // namespace grainpack::timing
