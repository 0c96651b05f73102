#include "dem/io/formats/formats.hpp"

#include <array>

#include "dem/io/solvers/solvers.hpp"

namespace grainpack {

std::span<const Format> formats() {
  static constexpr std::array table{
      Format{"vtp", ".vtp", write_vtp, read_vtp},
      Format{"vtu", ".vtu", write_vtu, read_vtu},
      Format{"vtk", ".vtk", write_legacy_vtk, read_legacy_vtk},
      Format{"csv", ".csv", write_csv, read_csv},
      Format{"png", ".png", write_png},
      Format{"html", ".html", write_html},
      Format{"data", ".data", write_lammps_data, read_lammps_data, add_lammps_and_liggghts_decks},
      Format{"lammps", ".lmp", write_lammps_data, read_lammps_data, add_lammps_deck},
      Format{"liggghts", ".liggghts", write_lammps_data, read_lammps_data, add_liggghts_deck},
      Format{"dump", ".dump", nullptr, read_lammps_dump},
      Format{"dump", ".lammpstrj", nullptr, read_lammps_dump},
      Format{"yade", ".spheres", write_yade, read_yade, add_yade_deck},
      Format{"yade", ".txt", nullptr, read_yade},
      Format{"xyz", ".xyz", write_xyz, read_xyz},
      Format{"xyz", ".extxyz", write_xyz, read_xyz},
      Format{"xyzd", ".xyzd", write_xyzd, read_xyzd},
      Format{"mfix", ".dat", write_mfix},
      Format{"mercury", ".mercury", write_mercury},
      Format{"kratos", ".mdpa", write_kratos},
  };
  return table;
}

}  // namespace grainpack
