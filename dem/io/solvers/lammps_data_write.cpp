// Writes the data file of LAMMPS and LIGGGHTS.
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/bonds.hpp"
#include "dem/io/solvers/cell.hpp"
#include "dem/io/solvers/clump_masses.hpp"
#include "dem/io/solvers/remarks.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/job/bodies.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

enum class DataStyle { sphere, bonded, ellipsoid, with_molecules, hybrid };

/// In which periodic image a clump's sphere lies beside its centroid.
void write_image_flags(std::ostream& out, const Packing& packing, Index row) {
  const Vec3 shift = packing.bodies[packing.body_of[row]].position + arm_of(packing, row) -
                     packing.grains[row].position;
  const Domain& bounds = packing.container.bounds;
  for (int axis = 0; axis < 3; ++axis)
    write_row(out, FMT_COMPILE(" {}"),
              bounds.periodic[axis] ? std::lround(shift[axis] / bounds.extent()[axis]) : 0);
}

void write_atoms(std::ostream& out, const PackingReport& report, DataStyle style,
                 std::span<const std::uint64_t> ids, std::span<const std::uint64_t> molecules) {
  constexpr std::array names{"sphere", "bpm/sphere", "ellipsoid", "sphere",
                             "hybrid granular molecular"};
  const Packing& packing = report.packing;
  const std::vector<double> densities = shared_densities(report);
  out << fmt::format("\nAtoms # {}\n\n", names.at(static_cast<int>(style)));
  for (Index i = 0; i < packing.count() && out; ++i) {
    const auto& [centre, radius] = packing.grains[i];
    if (style == DataStyle::hybrid) {
      write_row(out, FMT_COMPILE("{} {} {} {} {} {} {} {}"), ids[i], packing.species_of(i),
                centre.x, centre.y, centre.z, 2 * radius, densities[i],
                molecules[packing.body_of[i]]);
    } else {
      // Bonded grains are all of molecule 1, and an ellipsoid has a flag in place of its diameter.
      write_row(out, FMT_COMPILE("{}{} {} {} {} {} {} {}"), ids[i],
                style == DataStyle::bonded ? " 1" : "", packing.species_of(i),
                style == DataStyle::ellipsoid ? 1 : 2 * radius, densities[i], centre.x, centre.y,
                centre.z);
    }
    if (packing.has_clumps()) write_image_flags(out, packing, i);
    out.put('\n');
  }
  if (style == DataStyle::ellipsoid) out << "\nEllipsoids\n\n";
  for (Index i = 0; i < packing.count() && style == DataStyle::ellipsoid; ++i) {
    const Body& body = packing.bodies[i];
    const Vec3 axes = 2 * body.radius * packing.shape_of(body).half_axes;
    const auto& [w, v] = body.orientation;
    write_row(out, FMT_COMPILE("{} {} {} {} {} {} {} {}\n"), ids[i], axes.x, axes.y, axes.z, w, v.x,
              v.y, v.z);
  }
}

void write_data_file(const std::filesystem::path& path, const PackingReport& report,
                     DataStyle style) {
  const Packing& packing = report.packing;
  const Domain cell = cell_around(packing);
  const std::vector<std::uint64_t> ids = positive_int_ids(packing.ids);
  const std::vector<std::uint64_t> molecules = molecule_ids(packing);
  const WindUp wind_up = wind_up_of(report);
  const Bonds bonds = style == DataStyle::bonded ? bonds_of(report) : Bonds{};
  // LIGGGHTS can give walls their own material only with a type to spare.
  const std::uint32_t types = packing.species_count() + (has_walls(packing.container) ? 1 : 0);
  lm::write_stream(path, [&](std::ostream& out) {
    out << fmt::format(
        "grainpack: lengths in {}, density in kg/m^3{}\n# {}\n\n{} atoms\n{} atom types\n",
        packing.unit.name, packing.has_friction ? ", velocities in m/s" : "",
        container_remarks(report, cell, wind_up, "\n# "), packing.count(), types);
    if (style == DataStyle::bonded)
      out << fmt::format("{} bonds\n{} bond types\n", bonds.pairs.size(), bonds.types.size());
    if (style == DataStyle::ellipsoid) out << fmt::format("{} ellipsoids\n", packing.count());
    out.put('\n');
    for (int axis = 0; axis < 3; ++axis) {
      out << fmt::format("{0} {1} {2}lo {2}hi\n", cell.low[axis], cell.high[axis], "xyz"[axis]);
    }
    write_atoms(out, report, style, ids, molecules);
    if (packing.has_friction) out << "\nVelocities\n\n";
    for (Index i = 0; i < std::ssize(wind_up.velocities) && out; ++i) {
      write_row(out, FMT_COMPILE("{}"), ids[i]);
      write_motion(out, wind_up, i);
      out.put('\n');
    }
    // Older versions of LAMMPS miss the heading after this section, so it comes last.
    if (style == DataStyle::with_molecules) out << "\nMolecules\n\n";
    for (Index i = 0; i < packing.count() && style == DataStyle::with_molecules; ++i)
      write_row(out, FMT_COMPILE("{} {}\n"), ids[i], molecules[packing.body_of[i]]);
    if (style == DataStyle::bonded) out << "\nBonds\n\n";
    for (std::size_t k = 0; k < bonds.pairs.size() && out; ++k) {
      const Bond& bond = bonds.pairs[k];
      write_row(out, FMT_COMPILE("{} {} {} {}\n"), k + 1, bond.type + 1, ids[bond.first],
                ids[bond.second]);
    }
  });
}

}  // namespace

void write_lammps_data(const std::filesystem::path& path, const PackingReport& report) {
  const Packing& packing = report.packing;
  write_data_file(path, report,
                  packing.has_clumps()  ? DataStyle::with_molecules
                  : packing.is_convex() ? DataStyle::ellipsoid
                                        : DataStyle::sphere);
}

void write_liggghts_data(const std::filesystem::path& path, const PackingReport& report) {
  write_data_file(path, report,
                  report.packing.has_clumps() ? DataStyle::hybrid : DataStyle::sphere);
}

void write_bonded_lammps_data(const std::filesystem::path& path, const PackingReport& report) {
  write_data_file(path, report, DataStyle::bonded);
}

}  // namespace grainpack
