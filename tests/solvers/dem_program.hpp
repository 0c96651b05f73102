// Runs a starter deck in the real LAMMPS, LIGGGHTS, YADE or Kratos.
#pragma once

#include <fmt/format.h>

#include <optional>

#include "dem/report/packing_report.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {

/// Kratos is among them if GRAINPACK_KRATOS_PYTHON names a Python that has it. GRAINPACK_LMP names
/// another LAMMPS than `lmp`.
std::vector<std::string> dem_programs();

struct Motion {
  Vec3 velocity;
  Vec3 spin;
};

/// What a user may change about a deck. All else stays as it was written.
struct Trial {
  std::optional<double> restitution;
  std::optional<double> friction;
  /// For LAMMPS or LIGGGHTS, after the deck's own.
  std::string commands;
  /// Of the first grains.
  std::vector<Motion> motions;
  /// Of the deck's time step.
  double step_share = 1;
  int steps = 0;
  int steps_per_frame = 1;
};

/// What a program says of a grain, in SI units.
struct GrainState {
  std::uint64_t id = 0;
  std::uint32_t species = 0;
  double mass = 0;
  Grain grain;
  Vec3 velocity;
  Vec3 force;
};

/// In the order of the ids.
using Frame = std::vector<GrainState>;

class DemProgram {
 public:
  explicit DemProgram(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  /// As opposed to a Python script.
  bool takes_commands() const { return name_ == "lammps" || name_ == "liggghts"; }
  bool installed() const;
  const Scratch& folder() const { return folder_; }

  /// Writes the grains, whose ids must rise, and their deck.
  void write(const PackingReport& report, const std::string& file = "bed.grains");
  /// The first frame is the start. Throws, with the program's output, if that fails.
  std::vector<Frame> run(const Trial& trial) const;

 private:
  std::string executable() const;
  bool succeeds(const std::string& line) const;
  /// These two write the input, and give the command that runs it.
  std::string prepare_commands(const Trial& trial) const;
  std::string prepare_script(const Trial& trial) const;

  std::string name_;
  Scratch folder_;
  std::vector<std::uint64_t> ids_;
  /// The names and texts of the deck's files.
  std::vector<std::pair<std::string, std::string>> deck_;
};

}  // namespace grainpack::test
