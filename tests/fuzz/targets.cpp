// Where an input needs options, its first line holds them.
#include "tests/fuzz/targets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "dem/files/mesh_file.hpp"
#include "dem/files/text_file.hpp"
#include "dem/io/checkpoint/encoding.hpp"
#include "dem/io/checkpoint/identity.hpp"
#include "dem/io/checkpoint/parcels.hpp"
#include "dem/io/formats/header.hpp"
#include "dem/io/formats/vtk_pieces.hpp"
#include "dem/io/load.hpp"
#include "dem/mesh/cavity.hpp"
#include "dem/model/text.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/read_shape.hpp"
#include "dem/options/settings.hpp"
#include "dem/protocols/initial_sample.hpp"
#include "dem/sieve/diameter_list.hpp"
#include "dem/sieve/sieve_report.hpp"
#include "tests/fuzz/cavity.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/seeds.hpp"
#include "tests/support/command_line.hpp"

namespace grainpack::test {
namespace {

const Warn unheard = [](const std::string&) {};

void check_diameters(const std::vector<double>& diameters) {
  insist(std::ranges::all_of(diameters, [](double d) { return std::isfinite(d) && d > 0; }),
         "diameters are finite and positive");
}

void check_distribution(const SizeDistribution& sizes) {
  const std::vector<double> diameters = sizes.diameters(20);
  check_diameters(diameters);
  insist(diameters.front() <= sizes.largest() && diameters.back() >= sizes.smallest(),
         "diameters lie within the distribution");
  check_diameters({sizes.quantile(0.5, Basis::mass), sizes.mean_volume()});
}

void read_sizes(const InputFile& file, const Mode& mode) {
  const std::optional<std::string> sheet = mode.value("sheet");
  if (mode.has("diameters")) return check_diameters(read_diameters(file, Unit{}, sheet));
  SieveOptions options{.column = mode.value("column"), .sheet = sheet};
  if (mode.has("mm")) options.unit = find_unit("mm");
  for (const SieveKind kind : {SieveKind::passing, SieveKind::retained, SieveKind::bins}) {
    if (mode.has(name(kind))) options.kind = kind;
  }
  const SieveCurve curve = read_sieve(file, options);
  insist(std::ranges::is_sorted(curve.points, {}, &SievePoint::passing), "passing rises");
  const SizeDistribution sizes(curve.bands(Unit{}), curve.basis, 3);
  check_distribution(sizes);
  insist(!sieve_report_text(curve, sizes, Unit{}).empty() &&
             !sieve_report_json(curve, sizes, Unit{}).empty(),
         "there is a report");
}

void feed_sieve(std::string_view bytes) {
  const Mode mode(take_line(bytes));
  read_sizes(mode.write("sieve.csv", bytes), mode);
}

/// Few changes to a zip archive get past its checksums, so the input is zipped here, unless it is
/// said to be "zipped" already.
void feed_workbook(std::string_view bytes) {
  const Mode mode(take_line(bytes));
  read_sizes(mode.write("book.xlsx", mode.has("zipped") ? std::string(bytes) : zipped(bytes)),
             mode);
}

/// The header of a VTK file, without the time that VTK takes to get to it.
ParsedFile read_bare_header(const InputFile& file) {
  Cavity cavity;
  cavity.walls = {{{-9, -9, -9}, {9, -9, -9}, {0, 9, -9}}};
  cavity.two_sided = {0};
  ParsedFile stored = read_header(read_file(file.path, 1 << 20), cavity);
  stored.grains = {{{1, 1, 0}, 0.5}, {{2, 1, 0}, 0.5}};
  stored.ids = {1, 2};
  return stored;
}

/// Without a format, the file's name and its text choose one.
void load_packing(const Format* format, const InputFile& file, const Mode& mode) {
  std::string words = mode.has("boxed")  ? "--box 9,9,9 --periodic x --unit mm"
                      : mode.has("flat") ? "--box 9,9"
                                         : "";
  if (!file.encoding.empty())
    words += (words.empty() ? "--encoding " : " --encoding ") + file.encoding;
  const PackingReport report =
      load(format != nullptr ? FormatFile{format, file.path} : find_format(file.path, Access::read),
           flags(words), unheard);
  static const auto exec = lm::make_executor(lm::Backend::serial);
  const Statistics statistics = measure(report.packing, *exec, report.statistics.contact_gap);
  insist(std::isfinite(statistics.solid_fraction) && std::isfinite(statistics.max_overlap),
         "the statistics are finite");
}

/// The mode names a format of the table, or its extension. VTK's have a target of their own.
void feed_packing(std::string_view bytes) {
  static constexpr Format header{.name = "header", .read = read_bare_header};
  const Mode mode(take_line(bytes));
  for (const Format& format : formats()) {
    if (format.read == nullptr || is_vtk(format)) continue;
    if (mode.has(format.name)) return load_packing(&format, mode.write("packing", bytes), mode);
    if (!mode.has(format.extension)) continue;
    return load_packing(nullptr, mode.write(fmt::format("packing{}", format.extension), bytes),
                        mode);
  }
  load_packing(&header, mode.write("packing", bytes), mode);
}

void feed_vtk(std::string_view bytes) {
  const Mode mode(take_line(bytes));
  // Its reader would open whatever pieces the fuzzer spells.
  if (mode.has("pvtp"))
    return insist(!parse_vtk_index(std::string(bytes)).pieces.empty(), "an index has pieces");
  const char* name = mode.has("vtk") ? "bed.vtk" : mode.has("vtu") ? "bed.vtu" : "bed.vtp";
  load_packing(nullptr, mode.write(name, bytes), mode);
}

/// The input is parcels, and each of two processes reads its share. All lengths are read before a
/// checksum is.
void feed_parcels(std::string_view bytes) {
  CheckpointHead head;
  std::vector<std::uint64_t> lengths{bytes.size()};
  Archive{head.checkpoint, true}("file.parcel_bytes", lengths);
  for (const int rank : {1, 0}) {
    std::istringstream in{std::string(bytes)};
    const Checkpoint own = read_own_parcels(in, bytes.size(), head, lm::Communicator({rank, 2}));
    insist(rank > 0 || own.parcels.empty() == bytes.empty(),
           "the first process has the first parcel");
  }
}

/// The input has no checksum. It is given the right one, or few inputs would get past that.
void feed_checkpoint(std::string_view bytes) {
  if (bytes.starts_with("parcels\n")) return feed_parcels(bytes.substr(bytes.find('\n') + 1));
  const auto read = [](const std::string& file) {
    std::istringstream in(file);
    return read_checkpoint(in, file.size());
  };
  const std::uint32_t sum = checksum(as_bytes(std::span(bytes)));
  const CheckpointHead head =
      read(std::string(bytes).append(reinterpret_cast<const char*>(&sum), sizeof sum));
  std::ostringstream again;
  write_checkpoint(again, head.label, head.checkpoint);
  insist(read(again.str()).checkpoint == head.checkpoint, "it reads back the same");
}

void feed_sizes(std::string_view bytes) {
  Settings settings;
  for (const char* name : {"sizes", "trim", "by", "unit", "dim"}) {
    const std::string_view value = take_line(bytes);
    if (value.empty()) continue;
    settings.set(*std::ranges::find(pack_options(), name, &Option::name),
                 {{std::string(value)}, name});
  }
  check_distribution(read_job(settings, unheard).sizes);
}

/// These would open whatever file the fuzzer spells, and they have targets of their own.
void refuse_other_files(const Settings& settings) {
  for (const char* name : {"sieve", "diameters", "mesh"}) {
    if (const Setting* file = settings.find(name)) file->refuse("it names another file");
  }
  if (const Setting* shape = settings.find("shape");
      shape != nullptr && !shape_file(*shape).empty())
    shape->refuse("it names another file");
  if (const Setting* obstacles = settings.find("obstacle");
      obstacles != nullptr && !std::ranges::all_of(obstacles->values, [](const std::string& text) {
        return obstacle_kind(text).has_value();
      }))
    obstacles->refuse("it names another file");
  for (const Settings& species : settings.tables_of("species")) refuse_other_files(species);
}

void feed_job(std::string_view bytes) {
  const Settings settings = read_job_file(Mode("").write("job.toml", bytes).path);
  refuse_other_files(settings);
  const Job job = read_job(settings, unheard);
  read_contact_gap(settings);
  read_recipe(settings, job.seed, "");
  if (!(expected_count(job) < 3000)) return;
  const InitialSample sample = draw_sample(job, unheard);
  check_diameters(sample.diameters);
  insist(std::isfinite(sample.container.volume()) && sample.solid_fraction < 1,
         "the grains have room");
}

void feed_mesh(std::string_view bytes) {
  const Mode mode(take_line(bytes));
  const char* name = mode.has("obj") ? "mesh.obj" : mode.has("ply") ? "mesh.ply" : "mesh.stl";
  for (const Triangle& triangle : read_mesh(mode.write(name, bytes).path)) {
    insist(std::isfinite(norm(triangle.a)), "corners are finite");
  }
}

void feed_shape(std::string_view bytes) {
  const Mode mode(take_line(bytes));
  const InputFile file = mode.write(mode.has("convex") ? "grain.obj" : "grain.csv", bytes);
  std::string words =
      fmt::format("--shape {}:{}", mode.has("convex") ? "convex" : "clump", file.path.string());
  if (!file.encoding.empty()) words += " --encoding " + file.encoding;
  const SharedShape shape = read_shape(flags(words), mode.has("flat") ? 2 : 3);
  if (!shape) return insist(!mode.has("convex"), "only a template can be a single sphere");
  insist(
      shape->bounding_radius > 0.99 && shape->width() > 0 && std::isfinite(norm(shape->gyration)),
      "the shape has the volume of the unit sphere");
}

}  // namespace

void insist(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(fmt::format("the input was taken, but not: {}", claim));
}

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr std::array targets{
      FuzzTarget{"sieve", feed_sieve, sieve_seeds},
      FuzzTarget{"workbook", feed_workbook, workbook_seeds},
      FuzzTarget{"packing", feed_packing, packing_seeds},
      FuzzTarget{"vtk", feed_vtk, vtk_seeds},
      FuzzTarget{"checkpoint", feed_checkpoint, checkpoint_seeds},
      FuzzTarget{"sizes", feed_sizes, sizes_seeds},
      FuzzTarget{"job", feed_job, job_seeds},
      FuzzTarget{"mesh", feed_mesh, mesh_seeds},
      FuzzTarget{"shape", feed_shape, shape_seeds},
      FuzzTarget{"cavity", feed_cavity, cavity_seeds},
  };
  return targets;
}

}  // namespace grainpack::test
