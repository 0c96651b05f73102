#include "dem/io/format_table.hpp"

#include <array>
#include <limits>

#include "dem/io/flow/flow_files.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/view/page.hpp"
#include "dem/view/picture.hpp"

namespace grainpack {
namespace {

constexpr Format in_parts(Format format) {
  format.takes_parts = true;
  return format;
}

}  // namespace

std::span<const Format> formats() {
  constexpr std::uint64_t any_id = std::numeric_limits<std::uint64_t>::max();
  constexpr std::uint64_t int_id = std::numeric_limits<std::int32_t>::max();
  constexpr ShapeKinds any_shape = ~0U;
  constexpr ShapeKinds clumps = only(ShapeKind::clump);
  constexpr Holds spheres{0, any_id, true, true, true, true, true};
  constexpr Holds all{0, any_id, true, true, true, true, true, any_shape};
  constexpr Holds columns{0, any_id, true, true, false, false, false, any_shape};
  constexpr Holds atoms{1,    int_id, true, true,
                        true, true,   true, clumps | only(ShapeKind::ellipsoid)};
  constexpr Holds granular{1, int_id, true, true, true, true, true, clumps};
  constexpr Holds elements{1, int_id, true, true, true};
  constexpr Holds geometry;
  constexpr Holds picture{0, any_id, true, true, true, true, true, any_shape, true, true};
  static constexpr std::array table{
      in_parts({"vtp", ".vtp", all, write_vtp, read_vtp}),
      in_parts({"pvtp", ".pvtp", all, write_pvtp, read_pvtp, nullptr, nullptr, check_pvtp_folder}),
      Format{"vtu", ".vtu", all, write_vtu, read_vtu},
      Format{"vtk", ".vtk", all, write_legacy_vtk, read_legacy_vtk},
      in_parts({"csv", ".csv", columns, write_csv, read_csv}),
      Format{.name = "png", .extension = ".png", .holds = picture, .writer = png_writer},
      Format{.name = "html", .extension = ".html", .holds = picture, .writer = html_writer},
      Format{.name = "stl", .extension = ".stl", .holds = picture, .writer = stl_writer},
      Format{.name = "vti", .extension = ".vti", .holds = picture, .writer = vti_writer},
      Format{.name = "tif", .extension = ".tif", .holds = picture, .writer = tiff_writer},
      Format{.name = "tif", .extension = ".tiff", .holds = picture, .writer = tiff_writer},
      Format{.name = "npy", .extension = ".npy", .holds = picture, .writer = npy_writer},
      in_parts({"data", ".data", atoms, write_lammps_data, read_lammps_data,
                add_lammps_and_liggghts_decks, add_lammps_test_and_liggghts_deck}),
      in_parts({"lammps", ".lmp", atoms, write_lammps_data, read_lammps_data, add_lammps_deck,
                add_lammps_test}),
      in_parts({"liggghts", ".liggghts", granular, write_liggghts_data, read_lammps_data,
                add_liggghts_deck}),
      Format{"dump", ".dump", columns, nullptr, read_lammps_dump},
      Format{"dump", ".lammpstrj", columns, nullptr, read_lammps_dump},
      Format{"yade",
             ".spheres",
             {.shapes = clumps},
             write_yade,
             read_yade,
             add_yade_deck,
             add_yade_test},
      Format{"yade", ".txt", geometry, nullptr, read_yade},
      Format{"polyhedra",
             ".polyhedra",
             {.shapes = only(ShapeKind::polyhedron), .spheres = false},
             write_yade,
             nullptr,
             add_yade_deck},
      in_parts({"xyz", ".xyz", spheres, write_xyz, read_xyz}),
      in_parts({"xyz", ".extxyz", spheres, write_xyz, read_xyz}),
      Format{"xyzd", ".xyzd", geometry, write_xyzd, read_xyzd},
      Format{"mfix", ".dat", {.species = true, .densities = true}, write_mfix, read_mfix},
      Format{"lethe", ".input", geometry, write_lethe, read_lethe},
      Format{"mercury", ".mercury", {.species = true, .container = true}, write_mercury},
      Format{"kratos", ".mdpa", elements, write_kratos, nullptr, add_kratos_deck},
      Format{"dem-engine",
             ".deme",
             {.densities = true, .shapes = clumps},
             write_dem_engine,
             nullptr,
             nullptr,
             nullptr,
             add_dem_engine_types},
  };
  return table;
}

}  // namespace grainpack
