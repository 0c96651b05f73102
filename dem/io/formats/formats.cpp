#include "dem/io/formats/formats.hpp"

#include <array>

namespace grainpack {

std::span<const Format> formats() {
  static constexpr std::array table{
      Format{"vtp", ".vtp", write_vtp},
      Format{"csv", ".csv", write_csv},
  };
  return table;
}

}  // namespace grainpack
