// Extended XYZ, as OVITO and ASE read and write it.
#include "dem/files/shared_file.hpp"
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/cell.hpp"
#include "dem/io/solvers/grain_rows.hpp"
#include "dem/io/solvers/remarks.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/job/whole_bed.hpp"
#include "dem/model/text.hpp"

namespace grainpack {
namespace {

struct XyzLayout {
  Columns columns;
  std::size_t width = 0;
  std::optional<std::size_t> wind_up;
  std::vector<std::string> unread;
};

XyzLayout read_layout(const Lines& lines, const Remarks& remarks) {
  if (!remarks.has("properties")) {
    lines.refuse(
        "plain XYZ gives no sizes; name the columns here, as in "
        "Properties=species:S:1:pos:R:3:radius:R:1");
  }
  const std::string properties = remarks.text("properties");
  const std::vector<std::string_view> parts = split(properties, ':');
  XyzLayout layout;
  Columns& columns = layout.columns;
  bool has_size = false;
  for (std::size_t part = 0; part < parts.size(); part += 3) {
    const double width = part + 2 < parts.size() ? to_number(parts[part + 2]).value_or(0) : 0;
    if (width < 1 || width > 1e6) remarks.refuse("properties", "each must be NAME:TYPE:COUNT");
    const std::string_view name = parts[part];
    const std::size_t at = layout.width;
    if (name == "id" && width == 1) columns.id = at;
    if ((name == "pos" || name == "position" || name == "positions") && width == 3) {
      columns.position = {at, at + 1, at + 2};
    }
    if ((name == "radius" || name == "radii" || name == "diameter") && width == 1 && !has_size) {
      columns.size = at;
      columns.size_is_diameter = name == "diameter";
      has_size = true;
    }
    const bool is_type =
        name == "type" || name == "atom_types" || name == "species" || name == "element";
    if (is_type && width == 1 && !columns.type) columns.type = at;
    if (name == "density" && width == 1) columns.density = at;
    if (name == "wind_up" && width == 6 && describes_friction(remarks)) layout.wind_up = at;
    if (!columns.reads(at) && name != "diameter" && layout.wind_up != at)
      layout.unread.emplace_back(name);
    layout.width += static_cast<std::size_t>(width);
  }
  if (!columns.position[0]) remarks.refuse("properties", "it has no pos:R:3");
  if (!has_size) remarks.refuse("properties", "it has no radius:R:1 or diameter:R:1");
  return layout;
}

Domain read_cell(const Remarks& remarks) {
  const std::vector<double> lattice = remarks.numbers("lattice", 9);
  const std::vector<double> origin =
      remarks.has("origin") ? remarks.numbers("origin", 3) : std::vector<double>(3);
  Domain cell{.periodic = remarks.has("pbc") ? remarks.flags("pbc") : std::array{true, true, true}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double length = lattice[4 * axis];
    for (std::size_t other = 0; other < 3; ++other) {
      // A cell that was made from angles keeps the rounding of cos 90.
      if (other != axis && std::abs(lattice[3 * axis + other]) > 1e-14 * std::abs(length)) {
        remarks.refuse("lattice",
                       "the cell is triclinic or turned; only a box along the axes is read");
      }
    }
    cell.low[static_cast<int>(axis)] = origin[axis];
    cell.high[static_cast<int>(axis)] = origin[axis] + length;
  }
  return cell;
}

/// Starts on the line of the count.
ParsedFile read_frame(Lines& lines) {
  if (lines.words().size() != 1 || !to_number(lines.words().front())) {
    lines.refuse(
        fmt::format("expected the number of grains that starts a frame of XYZ, but found {}",
                    excerpt(lines.text())));
  }
  const Index count = lines.grain_count(0);
  if (!lines.next()) lines.refuse("the file ends after the number of grains; it is cut short");
  const Remarks remarks(lines, lines.text());
  const XyzLayout layout = read_layout(lines, remarks);
  GrainRows rows(lines);
  WindUp wind_up;
  for (Index row = 0; row < count; ++row) {
    lines.next_row(row, count);
    lines.expect_row(layout.width, "as Properties lists them");
    rows.add(layout.columns);
    if (!layout.wind_up) continue;
    wind_up.velocities.push_back(lines.vector(*layout.wind_up));
    wind_up.spins.push_back(lines.vector(*layout.wind_up + 3));
  }
  ParsedFile parsed = std::move(rows).finish();
  parsed.wind_up = std::move(wind_up);
  note_unread(parsed, layout.unread);
  if (!remarks.has("lattice")) return parsed;

  const Domain cell = read_cell(remarks);
  if (describes_container(remarks)) {
    restore_container(remarks, cell, parsed);
    return parsed;
  }
  const Container box = box_of_cell(cell, parsed.grains);
  for (int axis = 0; axis < box.dim(); ++axis) {
    if (cell.extent()[axis] <= 0) remarks.refuse("lattice", "its lengths must be positive");
  }
  set_cell(parsed, box, true);
  return parsed;
}

}  // namespace

ParsedFile read_xyz(const InputFile& file) {
  Lines lines(file);
  if (!lines.next_with_words()) lines.refuse("the file holds no grains");
  ParsedFile last = read_frame(lines);
  while (lines.next_with_words()) last = read_frame(lines);
  return last;
}

void write_xyz(const std::filesystem::path& path, const PackingReport& report) {
  const Packing& packing = report.packing;
  const Domain cell = cell_around(packing);
  const Vec3 lengths = cell.extent();
  const Domain as_read{.low = cell.low, .high = cell.low + lengths};
  const WindUp wind_up = wind_up_of(report);
  const bool with_species = bed_has(packing, packing.species);
  const bool with_density = bed_has(packing, packing.densities);
  const std::string heading = fmt::format(
      "{}\nLattice=\"{} 0 0 0 {} 0 0 0 {}\" Origin=\"{} {} {}\" "
      "Properties=id:I:1:pos:R:3:radius:R:1{}{}{} {}\n",
      rows_in_bed(packing), lengths.x, lengths.y, lengths.z, cell.low.x, cell.low.y, cell.low.z,
      with_species ? ":type:I:1" : "", with_density ? ":density:R:1" : "",
      packing.has_friction ? ":wind_up:R:6" : "", container_remarks(report, as_read, wind_up));
  write_table(path, packing, heading, [&](std::ostream& out) {
    for (Index i = 0; i < packing.count() && out; ++i) {
      const auto& [centre, radius] = packing.grains[i];
      write_row(out, FMT_COMPILE("{} {} {} {} {}"), packing.ids[i], centre.x, centre.y, centre.z,
                radius);
      if (with_species) write_row(out, FMT_COMPILE(" {}"), packing.species[i]);
      if (with_density) write_row(out, FMT_COMPILE(" {}"), packing.densities[i]);
      if (packing.has_friction) write_motion(out, wind_up, i);
      out.put('\n');
    }
  });
}

}  // namespace grainpack
