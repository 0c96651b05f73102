// Writes the data file of LAMMPS and LIGGGHTS.
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/bonds.hpp"
#include "dem/io/solvers/cell.hpp"
#include "dem/io/solvers/remarks.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

/// With bonds, the atom style is bpm/sphere, and all grains are of molecule 1.
void write_data_file(const std::filesystem::path& path, const PackingReport& report,
                     const Bonds* bonds) {
  const Packing& packing = report.packing;
  const Domain cell = cell_around(packing);
  const std::vector<std::uint64_t> ids = positive_int_ids(packing);
  const WindUp wind_up = wind_up_of(report);
  // LIGGGHTS can give walls their own material only with a type to spare.
  const std::uint32_t types = packing.species_count() + (has_walls(packing.container) ? 1 : 0);
  lm::write_stream(path, [&](std::ostream& out) {
    out << fmt::format(
        "grainpack: lengths in {}, density in kg/m^3{}\n# {}\n\n{} atoms\n{} atom types\n",
        packing.unit.name, packing.has_friction ? ", velocities in m/s" : "",
        container_remarks(report, cell, wind_up), packing.count(), types);
    if (bonds != nullptr)
      out << fmt::format("{} bonds\n{} bond types\n", bonds->pairs.size(), bonds->types.size());
    out.put('\n');
    for (int axis = 0; axis < 3; ++axis) {
      out << fmt::format("{0} {1} {2}lo {2}hi\n", cell.low[axis], cell.high[axis], "xyz"[axis]);
    }
    out << fmt::format("\nAtoms # {}\n\n", bonds != nullptr ? "bpm/sphere" : "sphere");
    for (Index i = 0; i < packing.count() && out; ++i) {
      const auto& [centre, radius] = packing.grains[i];
      write_row(out, FMT_COMPILE("{}{} {} {} {} {} {} {}\n"), ids[i], bonds != nullptr ? " 1" : "",
                packing.species_of(i), 2 * radius, packing.density_of(i, report.material), centre.x,
                centre.y, centre.z);
    }
    if (packing.has_friction) out << "\nVelocities\n\n";
    for (Index i = 0; i < std::ssize(wind_up.velocities) && out; ++i) {
      write_row(out, FMT_COMPILE("{}"), ids[i]);
      write_motion(out, wind_up, i);
      out.put('\n');
    }
    if (bonds == nullptr) return;
    out << "\nBonds\n\n";
    for (std::size_t k = 0; k < bonds->pairs.size() && out; ++k) {
      const Bond& bond = bonds->pairs[k];
      write_row(out, FMT_COMPILE("{} {} {} {}\n"), k + 1, bond.type + 1, ids[bond.first],
                ids[bond.second]);
    }
  });
}

}  // namespace

void write_lammps_data(const std::filesystem::path& path, const PackingReport& report) {
  write_data_file(path, report, nullptr);
}

void write_bonded_lammps_data(const std::filesystem::path& path, const PackingReport& report) {
  const Bonds bonds = bonds_of(report);
  write_data_file(path, report, &bonds);
}

}  // namespace grainpack
