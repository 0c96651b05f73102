// MercuryDPM's data file: one frame at time 0, with all grains at rest. Species count from 0.
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

void write_mercury(const std::filesystem::path& path, const PackingReport& report) {
  const Packing& packing = report.packing;
  const Vec3 low = packing.container.bounds.low;
  const Vec3 high = packing.container.bounds.high;
  lm::write_stream(path, [&](std::ostream& out) {
    if (packing.container.dim() == 2) {
      out << fmt::format("{} 0 {} {} {} {}\n", packing.count(), low.x, low.y, high.x, high.y);
      for (Index i = 0; i < packing.count(); ++i) {
        const auto& [centre, radius] = packing.grains[i];
        write_row(out, FMT_COMPILE("{} {} 0 0 {} 0 0 {}\n"), centre.x, centre.y, radius,
                  packing.species_of(i) - 1);
      }
      return;
    }
    out << fmt::format("{} 0 {} {} {} {} {} {}\n", packing.count(), low.x, low.y, low.z, high.x,
                       high.y, high.z);
    for (Index i = 0; i < packing.count(); ++i) {
      const auto& [centre, radius] = packing.grains[i];
      write_row(out, FMT_COMPILE("{} {} {} 0 0 0 {} 0 0 0 0 0 0 {}\n"), centre.x, centre.y,
                centre.z, radius, packing.species_of(i) - 1);
    }
  });
}

}  // namespace grainpack
