#include <fmt/compile.h>

#include "dem/io/formats/formats.hpp"
#include "dem/io/output_file.hpp"

namespace grainpack {

void write_csv(const std::filesystem::path& path, const Document& document) {
  const Packing& packing = document.packing;
  write_stream(path, [&](std::ostream& out) {
    out << "id,x,y,z,radius\n";
    // A 64-bit id and four doubles take at most 121 characters.
    std::array<char, 128> row{};
    for (Index i = 0; i < packing.count() && out; ++i) {
      const auto& [position, radius] = packing.grains[i];
      // fmt writes the shortest text that reads back exactly.
      const char* end = fmt::format_to(row.data(), FMT_COMPILE("{},{},{},{},{}\n"), packing.ids[i],
                                       position.x, position.y, position.z, radius);
      out.write(row.data(), end - row.data());
    }
  });
}

}  // namespace grainpack
