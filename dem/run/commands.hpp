// The commands without their printing, for the program and for the library alike.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "dem/options/settings.hpp"
#include "dem/packer.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// What a command is given.
struct Arguments {
  /// The job file's, overridden by the flags.
  Settings settings;
  /// The file named on the command line, if any.
  std::filesystem::path file;
  /// With `--mpi`, those that the command runs on.
  lm::Communicator* processes = nullptr;
};

/// What is left of a run that made or read a packing.
struct Outcome {
  PackingReport report;
  /// The names of the files.
  std::vector<std::string> written;
  bool wrote_standard_output = false;
  /// Of a packing that was made.
  std::optional<double> total_seconds;
  /// The profile for a terminal, if an option asked for one.
  std::string profile;
};

/// A program whose result would be lost without a file requires one.
enum class OutputFile { optional, required };

/// All of `grainpack pack` but the printing: reads the job, solves it and writes the outputs.
Outcome run_pack(const Arguments& arguments, const Listener& listener, OutputFile output_file);

/// The structure takes the longest to measure. A conversion to files of bare grains needs no
/// measures.
enum class Measure { if_needed, basics, structure };

/// All of `grainpack inspect` and `convert` but the printing: reads a packing, measures it and
/// writes the outputs.
Outcome run_load(const Arguments& arguments, const Warn& warn, Measure depth);

/// As `run_load`, for a bed in memory. With an option that changes it or its measures, the bed is
/// read from its own .vtp. Returns the inspection as JSON if the structure was measured.
std::string run_in_memory(const PackingReport& bed, const Settings& settings, const Warn& warn,
                          Measure depth);

/// As `run_load`, for a caller's own grains. It writes nothing.
Outcome run_arrays(const GrainArrays& arrays, const Settings& settings, const Warn& warn);

}  // namespace grainpack
