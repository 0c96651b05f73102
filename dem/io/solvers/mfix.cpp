// MFiX's particle_input.dat, in the legacy form that has no header and holds radii.
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

void write_mfix(const std::filesystem::path& path, const PackingReport& report) {
  const bool flat = report.packing.container.dim() == 2;
  const double density = report.material.density;
  lm::write_stream(path, [&](std::ostream& out) {
    for (const auto& [centre, radius] : report.packing.grains) {
      if (flat) {
        write_row(out, FMT_COMPILE("{} {} {} {} 0 0\n"), centre.x, centre.y, radius, density);
      } else {
        write_row(out, FMT_COMPILE("{} {} {} {} {} 0 0 0\n"), centre.x, centre.y, centre.z, radius,
                  density);
      }
    }
  });
}

}  // namespace grainpack
