#include "dem/io/formats/formats.hpp"
#include "dem/io/formats/write_rows.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

void write_csv(const std::filesystem::path& path, const PackingReport& report) {
  const Packing& packing = report.packing;
  lm::write_stream(path, [&](std::ostream& out) {
    out << "id,x,y,z,radius\n";
    for (Index i = 0; i < packing.count() && out; ++i) {
      const auto& [position, radius] = packing.grains[i];
      write_row(out, FMT_COMPILE("{},{},{},{},{}\n"), packing.ids[i], position.x, position.y,
                position.z, radius);
    }
  });
}

}  // namespace grainpack
