// The commands that LAMMPS and LIGGGHTS have in common.
#pragma once

#include "dem/io/solvers/decks/scene.hpp"

namespace grainpack {

/// The file's name as one word of a command. Throws InputError if it cannot be written as one.
std::string command_word(const std::filesystem::path& file);

/// A word for the lower of two materials' values of a variable, which is that of their contacts.
std::string lesser_of(std::string_view variable, const DeckMaterial& a, const DeckMaterial& b);

/// The variables, units and boundaries.
std::string opening_commands(const Scene& scene);

/// Reads the data file, brings it to metres, and makes room beyond the walls.
std::string loading_commands(const Scene& scene, const std::string& data_words);

/// What the two programs write differently for clumps.
struct Dialect {
  std::string_view within_a_molecule;
  std::string_view rigid_fix;
  /// Each row of the file of masses ends in this.
  std::string_view at_rest;
  std::string_view masses_ending;
  /// With more room for neighbours than is usual, each run command wipes the contacts' history.
  bool forgets_with_room;
};
inline constexpr Dialect lammps_dialect{"molecule/intra", "rigid/small", " 0 0 0 0 0 0 0 0 0",
                                        ".lammps.masses", false};
inline constexpr Dialect liggghts_dialect{"molecule", "rigid", "", ".liggghts.masses", true};

/// Adds the file of the clumps' masses and inertias, and returns its name as a word. Empty without
/// clumps.
std::string add_masses_file(const std::filesystem::path& packing_file, const PackingReport& report,
                            const Dialect& dialect, Outputs& outputs);

/// The most grains within a neighbour list's reach of one. Only clumps and widely graded beds with
/// friction are searched, and others give 0.
Index most_neighbors(const Scene& scene, const PackingReport& report);
/// Whether that is nearly as many as the programs allow by default.
bool is_crowded(Index neighbors);
std::string neighbor_commands(const Scene& scene, const PackingReport& report,
                              const Dialect& dialect = lammps_dialect);

/// For a bed with friction, builds its tangential forces. `no_spin` is how the program sets all
/// spins to zero.
std::string wind_up_commands(const PackingReport& report, std::string_view no_spin);

/// Gravity, the integrator and the time step.
std::string motion_commands(const Scene& scene, const std::string& masses_word = {},
                            const Dialect& dialect = lammps_dialect);

/// The columns of a dump that say which grain a row is.
inline std::string_view dumped_numbers(const Scene& scene) {
  return scene.has_clumps() ? "id mol type" : "id type";
}

std::string starter_run(const Scene& scene);

}  // namespace grainpack
