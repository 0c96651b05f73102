#include "dem/io/format_table.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "dem/io/solvers/solvers.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"
#include "dem/view/picture.hpp"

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

FormatFile find_format(const std::string& text, Access access) {
  const std::string lower = lower_case(text);
  const auto is_prefix = [&](const Format& format) {
    return lower.starts_with(fmt::format("{}:", format.name));
  };
  const bool named = std::ranges::any_of(formats(), is_prefix);

  std::vector<std::string> choices;
  const Format* unable = nullptr;
  for (const Format& format : formats()) {
    const bool able = access == Access::read ? format.read != nullptr : format.write != nullptr;
    const bool has_extension = !format.extension.empty();
    if (named ? is_prefix(format) : has_extension && lower.ends_with(format.extension)) {
      if (able) return {&format, text.substr(named ? format.name.size() + 1 : 0)};
      unable = &format;
    } else if (able) {
      choices.push_back(has_extension ? fmt::format("{} ({})", format.name, format.extension)
                                      : std::string(format.name));
    }
  }
  if (unable != nullptr) {
    throw InputError(fmt::format("{}: the format {} is only {}; use one of {}", text, unable->name,
                                 access == Access::read ? "written" : "read",
                                 fmt::join(choices, ", ")));
  }
  throw InputError(fmt::format(
      "cannot tell the format of {}; give it a known extension, or write FORMAT:FILE, with one "
      "of {}",
      text, fmt::join(choices, ", ")));
}

}  // namespace grainpack
