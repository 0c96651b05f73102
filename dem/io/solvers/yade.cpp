// The text of YADE's SpherePack.save and export.text.
#include "dem/io/formats/write_rows.hpp"
#include "dem/io/solvers/cell.hpp"
#include "dem/io/solvers/clump_masses.hpp"
#include "dem/io/solvers/grain_rows.hpp"
#include "dem/io/solvers/lammps_dump.hpp"
#include "dem/io/solvers/solvers.hpp"
#include "dem/job/bodies.hpp"
#include "dem/model/text.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

constexpr std::string_view periodic_mark = "##PERIODIC::";

Domain read_cell(const Lines& lines) {
  std::string text(trim(lines.text()).substr(periodic_mark.size()));
  std::ranges::replace(text, '\t', ' ');
  std::vector<std::string_view> words = split(text, ' ');
  std::erase(words, "");
  Domain cell{.periodic = {true, true, true}};
  for (int axis = 0; axis < 3; ++axis) {
    const double length = words.size() == 3 ? to_number(words[axis]).value_or(-1) : -1;
    if (length < 0 || (length == 0 && axis < 2)) {
      lines.refuse(fmt::format("{} must be followed by three positive lengths", periodic_mark));
    }
    cell.high[axis] = length;
  }
  return cell;
}

/// What the comments have said of the columns so far.
struct YadeLayout {
  Columns columns{.position = {0, 1, 2}, .size = 3};
  /// 0 until the first row.
  std::size_t width = 0;
  bool has_attributes = false;
};

/// export.textExt names its columns, as in "#format x_y_z_r_matId".
void read_format(const Lines& lines, YadeLayout& layout) {
  const std::string_view format = trim(lines.comment().substr(std::string_view("format").size()));
  if (format.starts_with("id_x_y_z_r")) {
    layout.columns = {0, {1, 2, 3}, 4};
  } else if (!format.starts_with("x_y_z_r")) {
    lines.refuse(fmt::format("the format {} is not read; export x_y_z_r", excerpt(format)));
  }
  layout.has_attributes = !format.ends_with("_r");
  if (format.ends_with("_r_matId")) layout.columns.type = layout.columns.size + 1;
}

/// SpherePack.save adds the number of each sphere's clump, which is -1 for none.
void check_clump(const Lines& lines) {
  if (lines.number(4) < -1 || lines.number(4) != std::floor(lines.number(4))) {
    lines.refuse(
        "the fifth value is not the number of a clump, so the columns are not x y z radius; if the "
        "first is an id, put '#format id_x_y_z_r' above the rows");
  }
}

/// A clump's spheres come together, and not wrapped apart.
void write_yade_clumps(std::ostream& out, const Packing& packing) {
  const std::vector<std::uint64_t> ids = positive_body_ids(packing);
  for (const std::uint32_t row : rows_by_body(packing)) {
    const Grain& sphere = packing.grains[row];
    const Vec3 apart = sphere.position - packing.bodies[packing.body_of[row]].position;
    const Vec3 centre = sphere.position + (arm_of(packing, row) - apart);
    write_row(out, FMT_COMPILE("{} {} {} {} {}\n"), centre.x, centre.y, centre.z, sphere.radius,
              ids[packing.body_of[row]]);
  }
}

/// As ymport.textPolyhedra reads them. It finds the faces itself.
void write_yade_polyhedra(std::ostream& out, const Packing& packing) {
  for (const Body& body : packing.bodies) {
    const std::vector<Vec3>& corners = packing.shape_of(body).corners;
    write_row(out, FMT_COMPILE("{} {} 0\n"), body.id, corners.size());
    for (const Vec3 corner : corners) {
      const Vec3 point = body.position + rotate(body.orientation, body.radius * corner);
      write_row(out, FMT_COMPILE("{} {} {}\n"), point.x, point.y, point.z);
    }
  }
}

}  // namespace

ParsedFile read_yade(const InputFile& file) {
  Lines lines(file);
  if (is_dump(lines)) return read_dump_lines(lines);
  GrainRows rows(lines);
  YadeLayout layout;
  std::optional<Domain> cell;
  while (lines.next()) {
    const std::size_t width = lines.words().size();
    if (width == 0) {
      if (trim(lines.text()).starts_with(periodic_mark)) cell = read_cell(lines);
      if (lines.comment().starts_with("format ")) read_format(lines, layout);
      continue;
    }
    const std::size_t least = layout.columns.size + 1;
    const bool has_clump = !layout.has_attributes && !layout.columns.id && width == 5;
    if (layout.width == 0) {
      layout.width = layout.has_attributes || has_clump ? std::max(width, least) : least;
    }
    lines.expect_row(layout.width, layout.columns.id ? "id x y z radius" : "x y z radius");
    if (has_clump) {
      check_clump(lines);
      layout.columns.body = 4;
      layout.columns.first_body = 0;
    }
    rows.add(layout.columns);
  }
  ParsedFile parsed = std::move(rows).finish();
  if (layout.has_attributes &&
      layout.width > layout.columns.type.value_or(layout.columns.size) + 1) {
    parsed.losses.emplace_back("the attributes after each radius are left out");
  }
  if (cell) {
    const Container box = box_of_cell(*cell, parsed.grains);
    if (box.dim() == 3 && cell->high.z == 0) {
      lines.refuse("the periodic cell has no depth, but the grains do not lie in z = 0");
    }
    set_cell(parsed, box, true);
  }
  return parsed;
}

void write_yade(const std::filesystem::path& path, const PackingReport& report) {
  const Domain& bounds = report.packing.container.bounds;
  lm::write_stream(path, [&](std::ostream& out) {
    // SpherePack.load takes no other comment, and its cell is periodic on every axis.
    if (bounds.periodic == std::array{true, true, true}) {
      const Vec3 lengths = bounds.extent();
      out << fmt::format("{} {} {} {}\n", periodic_mark, lengths.x, lengths.y, lengths.z);
    }
    if (report.packing.has_clumps()) return write_yade_clumps(out, report.packing);
    if (report.packing.is_convex()) return write_yade_polyhedra(out, report.packing);
    for (const auto& [centre, radius] : report.packing.grains) {
      write_row(out, FMT_COMPILE("{} {} {} {}\n"), centre.x, centre.y, centre.z, radius);
    }
  });
}

}  // namespace grainpack
