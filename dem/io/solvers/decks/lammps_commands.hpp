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

/// Neighbour lists, gravity, the integrator and the time step.
std::string motion_commands(const Scene& scene);

}  // namespace grainpack
