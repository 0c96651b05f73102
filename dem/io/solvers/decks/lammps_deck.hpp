// The parts of the LAMMPS deck that its tests share.
#pragma once

#include "dem/io/solvers/decks/lammps_commands.hpp"

namespace grainpack {

inline constexpr std::string_view lammps_no_spin = "omega 0 0 0";

/// As `command_word`, within what LAMMPS alone takes.
std::string lammps_word(const std::filesystem::path& file);

/// From the first line to the contacts between grains. `atom_commands` give the atom style.
std::string lammps_opening(const Scene& scene, const std::string& data_word,
                           std::string_view atom_commands = "atom_style sphere\n");

/// A fix for each material, whose suffix takes the place of each @ in the style.
std::string wall_fixes(const Scene& scene, std::string_view name, std::string_view style);

/// Versions of LAMMPS differ in what hertz/material means at a wall, so the stiffness is spelt out.
inline constexpr std::string_view lammps_wall_stiffness = R"deck(
# Hertz and Mindlin, against a rigid wall.
variable wall_kn@ equal 4/3*v_young@/(1-v_poisson@^2)
variable wall_kt@ equal 4*v_young@/((1+v_poisson@)*(2-v_poisson@))
)deck";

}  // namespace grainpack
