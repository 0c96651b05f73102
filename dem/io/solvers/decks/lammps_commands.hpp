// The commands that LAMMPS and LIGGGHTS have in common.
#pragma once

#include "dem/io/solvers/decks/scene.hpp"

namespace grainpack {

/// The file's name as one word of a command. Throws InputError if it cannot be written as one.
std::string command_word(const std::filesystem::path& file);

/// The variables, units and boundaries.
std::string opening_commands(const Scene& scene);

/// Reads the data file, brings it to metres, and makes room beyond the walls.
std::string loading_commands(const Scene& scene, const std::string& data_word);

std::string neighbor_commands(const Scene& scene);

/// For a bed with friction, builds its tangential forces. `no_spin` is how the program sets all
/// spins to zero.
std::string wind_up_commands(const PackingReport& report, std::string_view no_spin);

/// Gravity, the integrator and the time step.
std::string motion_commands(const Scene& scene);

/// The run of a starter deck.
inline constexpr std::string_view starter_run = R"(
thermo_style custom step time atoms ke
thermo 100
# dump frames all custom 100 frames.dump id type x y z radius mass vx vy vz
run ${steps}
)";

}  // namespace grainpack
