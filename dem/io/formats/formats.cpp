#include "dem/io/formats/formats.hpp"

#include <array>

namespace grainpack {

std::span<const Format> formats() {
  static constexpr std::array table{
      Format{"vtp", ".vtp", write_vtp, read_vtp},
      Format{"vtu", ".vtu", write_vtu, read_vtu},
      Format{"vtk", ".vtk", write_legacy_vtk, read_legacy_vtk},
      Format{"csv", ".csv", write_csv, read_csv},
      Format{"png", ".png", write_png},
      Format{"html", ".html", write_html},
  };
  return table;
}

}  // namespace grainpack
