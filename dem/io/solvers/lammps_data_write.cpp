// Writes the data file of LAMMPS and LIGGGHTS.
#include "dem/files/shared_file.hpp"
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/bonds.hpp"
#include "dem/io/solvers/cell.hpp"
#include "dem/io/solvers/clump_masses.hpp"
#include "dem/io/solvers/remarks.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/job/bodies.hpp"
#include "dem/job/whole_bed.hpp"

namespace grainpack {
namespace {

enum class DataStyle { sphere, bonded, ellipsoid, with_molecules, hybrid };
constexpr std::array data_style_names{"sphere", "bpm/sphere", "ellipsoid", "sphere",
                                      "hybrid granular molecular"};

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
  const Packing& packing = report.packing;
  const std::vector<double> densities = shared_densities(report);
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
}

void write_ellipsoids(std::ostream& out, const Packing& packing,
                      std::span<const std::uint64_t> ids) {
  for (Index i = 0; i < packing.count(); ++i) {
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
  const std::vector<std::uint64_t> ids = positive_int_ids(packing.ids, packing.processes());
  const std::vector<std::uint64_t> molecules = molecule_ids(packing);
  const WindUp wind_up = wind_up_of(report);
  const Bonds bonds = style == DataStyle::bonded ? bonds_of(report) : Bonds{};
  // LIGGGHTS can give walls their own material only with a type to spare.
  const std::uint32_t types = species_in_bed(packing) + (has_walls(packing.container) ? 1 : 0);
  std::string heading = fmt::format(
      "grainpack: lengths in {}, density in kg/m^3{}\n# {}\n\n{} atoms\n{} atom types\n",
      packing.unit.name, packing.has_friction ? ", velocities in m/s" : "",
      container_remarks(report, cell, wind_up, "\n# "), rows_in_bed(packing), types);
  if (style == DataStyle::bonded)
    heading += fmt::format("{} bonds\n{} bond types\n", bonds.pairs.size(), bonds.types.size());
  if (style == DataStyle::ellipsoid)
    heading += fmt::format("{} ellipsoids\n", rows_in_bed(packing));
  heading += '\n';
  for (int axis = 0; axis < 3; ++axis)
    heading += fmt::format("{0} {1} {2}lo {2}hi\n", cell.low[axis], cell.high[axis], "xyz"[axis]);

  write_sections(path, packing, [&](Sections& file) {
    const auto add_if = [&](bool is_there, std::string_view title, const Sections::Fill& rows) {
      if (!is_there) return;
      file.add_once(fmt::format("\n{}\n\n", title));
      file.add_parts(rows);
    };
    file.add_once(heading);
    add_if(true, fmt::format("Atoms # {}", data_style_names.at(static_cast<int>(style))),
           [&](std::ostream& out) { write_atoms(out, report, style, ids, molecules); });
    add_if(style == DataStyle::ellipsoid, "Ellipsoids",
           [&](std::ostream& out) { write_ellipsoids(out, packing, ids); });
    add_if(packing.has_friction, "Velocities", [&](std::ostream& out) {
      for (Index i = 0; i < std::ssize(wind_up.velocities) && out; ++i) {
        write_row(out, FMT_COMPILE("{}"), ids[i]);
        write_motion(out, wind_up, i);
        out.put('\n');
      }
    });
    // Older versions of LAMMPS miss the heading after this section, so it comes last.
    add_if(style == DataStyle::with_molecules, "Molecules", [&](std::ostream& out) {
      for (Index i = 0; i < packing.count(); ++i)
        write_row(out, FMT_COMPILE("{} {}\n"), ids[i], molecules[packing.body_of[i]]);
    });
    add_if(style == DataStyle::bonded, "Bonds", [&](std::ostream& out) {
      for (std::size_t k = 0; k < bonds.pairs.size() && out; ++k) {
        const Bond& bond = bonds.pairs[k];
        write_row(out, FMT_COMPILE("{} {} {} {}\n"), k + 1, bond.type + 1, ids[bond.first],
                  ids[bond.second]);
      }
    });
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
