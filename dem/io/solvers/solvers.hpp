// The files of DEM programs and of other generators. docs/dem-solvers.md gives their layouts.
#pragma once

#include "dem/io/formats/formats.hpp"

namespace grainpack {

void write_kratos(const std::filesystem::path& path, const Document& document);
void write_lammps_data(const std::filesystem::path& path, const Document& document);
void write_mercury(const std::filesystem::path& path, const Document& document);
void write_mfix(const std::filesystem::path& path, const Document& document);
void write_xyz(const std::filesystem::path& path, const Document& document);
void write_xyzd(const std::filesystem::path& path, const Document& document);
void write_yade(const std::filesystem::path& path, const Document& document);

Stored read_lammps_data(const std::filesystem::path& path);
Stored read_lammps_dump(const std::filesystem::path& path);
Stored read_xyz(const std::filesystem::path& path);
Stored read_xyzd(const std::filesystem::path& path);
Stored read_yade(const std::filesystem::path& path);

void add_lammps_deck(const std::filesystem::path& path, const Document& document, Outputs& outputs);
void add_liggghts_deck(const std::filesystem::path& path, const Document& document,
                       Outputs& outputs);
void add_yade_deck(const std::filesystem::path& path, const Document& document, Outputs& outputs);

/// The two programs read the same data file.
inline void add_lammps_and_liggghts_decks(const std::filesystem::path& path,
                                          const Document& document, Outputs& outputs) {
  add_lammps_deck(path, document, outputs);
  add_liggghts_deck(path, document, outputs);
}

}  // namespace grainpack
