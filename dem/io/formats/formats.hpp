// What a packing format offers, and grainpack's own formats.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "dem/files/text_file.hpp"
#include "dem/options/outputs.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// What a packing file holds. Most formats say less than a Packing needs, and flags give the rest.
struct ParsedFile {
  std::vector<Grain> grains;
  /// One per grain. They count from 1 if the file has none.
  std::vector<std::uint64_t> ids;
  std::optional<Container> container;
  /// False if the container is only a box, with no word on which axes are periodic.
  bool periodic_known = false;
  /// Whether the container is another program's simulation box, which need not be its walls.
  bool is_cell = false;
  std::optional<Unit> unit;
  std::optional<double> density;
  /// These five are in files that grainpack wrote, if the format has room for remarks.
  State state = State::free;
  double size_scale = 1;
  std::optional<Material> material;
  std::vector<NamedMaterial> materials;
  Index fixed_rows = 0;
  /// Only grainpack's own VTK files hold these two.
  std::optional<double> contact_gap;
  Recipe recipe;
  /// Doubts about the file that the user should hear.
  std::vector<std::string> warnings;
  /// As in a Packing. `densities` is empty if there is one `density`.
  std::vector<std::uint32_t> species;
  std::vector<double> densities;
  /// What the file says of its grains and a packing does not keep. It draws a warning when the
  /// packing is written again.
  std::vector<std::string> losses;
  /// As in a Packing. A format with no room for the tractions has their wind-up.
  bool has_friction = false;
  std::vector<Traction> tractions;
  WindUp wind_up;

  /// Each of these is empty if the file says nothing of it.
  std::optional<ShapeDefinition> shape;
  BodyColumn body_column;
  std::vector<Quaternion> orientations;
  /// Whether grainpack wrote its bodies as clumps.
  bool names_clumps = false;
  /// Whether a body's mass is the sum of its spheres'.
  bool adds_masses = false;
};

/// The versions of the header of VTK files, and of the remarks in others. A bed has the lowest that
/// holds it, so that no version of grainpack reads it that would drop a part.
struct StoredFormat {
  static constexpr int plain = 1;
  static constexpr int frictional = 2;
  /// Grains that are not spheres. From here on, a file says whether it has friction.
  static constexpr int shaped = 3;
  /// Obstacles, an annulus, fixed grains or named species. A file also says whether it has shapes.
  static constexpr int composite = 4;
  static constexpr int newest = composite;
};

inline int stored_format(const Packing& packing) {
  if (packing.container.has_obstacles() || !packing.materials.empty() || packing.fixed_rows > 0)
    return StoredFormat::composite;
  if (!packing.shapes.empty()) return StoredFormat::shaped;
  return packing.has_friction ? StoredFormat::frictional : StoredFormat::plain;
}

/// A set of kinds of shape, beside spheres.
using ShapeKinds = unsigned;
constexpr ShapeKinds only(ShapeKind kind) { return 1U << static_cast<int>(kind); }

/// What a format can say about grains, beyond their centres and sizes.
struct Holds {
  /// The least and the largest id, or 0 and 0 if the rows only count from 1.
  std::uint64_t least_id = 0;
  std::uint64_t most_id = 0;
  bool species = false;
  /// One for each grain.
  bool densities = false;
  /// Young's modulus and Poisson's ratio.
  bool elasticity = false;
  /// Whether the file shows or stores the container, and so cannot be written without one.
  bool container = false;
  /// The tangential forces, in some form.
  bool tractions = false;
  ShapeKinds shapes = 0;
  bool spheres = true;
  /// Nobody expects the grains back from a picture, a surface or voxels.
  bool is_likeness = false;
};

inline bool holds_shape(const Holds& holds, const Packing& packing) {
  return packing.shapes.empty() ? holds.spheres
                                : (holds.shapes & only(packing.shapes.front()->kind)) != 0;
}

enum class LabTest { triaxial, oedometer, unconfined };

struct Format {
  /// As in FORMAT:FILE.
  std::string_view name;
  std::string_view extension;
  Holds holds;
  /// Each of these is null if the format lacks it.
  void (*write)(const std::filesystem::path& path, const PackingReport& report) = nullptr;
  /// Throws InputError, with the file's name and line.
  ParsedFile (*read)(const InputFile& file) = nullptr;
  /// Adds, to the outputs, the starter deck that loads `path` and any file that the deck needs.
  void (*add_deck)(const std::filesystem::path& path, const PackingReport& report,
                   Outputs& outputs) = nullptr;
  /// In its place, a deck that goes on to run a test.
  void (*add_test_deck)(const std::filesystem::path& path, const PackingReport& report,
                        LabTest test, Outputs& outputs) = nullptr;
  /// Adds the files that `path` is of no use without.
  void (*add_companions)(const std::filesystem::path& path, const PackingReport& report,
                         Outputs& outputs) = nullptr;
  /// In place of `write`, for a format that has options. It reads them before the bed is made, and
  /// throws InputError. The writer that it gives refers to `report`.
  Outputs::Write (*writer)(const Settings& settings, const PackingReport& report) = nullptr;
  /// Whether `write` takes one process's part of a bed, and is then collective.
  bool takes_parts = false;

  bool can_write() const { return write != nullptr || writer != nullptr; }
  /// Whichever of the two the format has.
  Outputs::Write writer_for(const Settings& settings, const PackingReport& report) const {
    if (writer != nullptr) return writer(settings, report);
    return [plain = write, &report](const std::filesystem::path& path) { plain(path, report); };
  }
};

/// A CSV file holds no material, and so no species' density, but it keeps densities that were
/// listed for each grain.
bool has_density_column(const PackingReport& report);

void write_csv(const std::filesystem::path& path, const PackingReport& report);
/// A row for each body.
void write_bodies(const std::filesystem::path& path, const PackingReport& report);
void write_vtp(const std::filesystem::path& path, const PackingReport& report);
/// An index, and a .vtp for each process in a folder beside it.
void write_pvtp(const std::filesystem::path& path, const PackingReport& report);
/// Throws InputError unless that folder can be had.
void check_pvtp_folder(const std::filesystem::path& path, const PackingReport& report,
                       Outputs& outputs);
void write_vtu(const std::filesystem::path& path, const PackingReport& report);
void write_legacy_vtk(const std::filesystem::path& path, const PackingReport& report);

ParsedFile read_csv(const InputFile& file);
ParsedFile read_vtp(const InputFile& file);
ParsedFile read_pvtp(const InputFile& file);
ParsedFile read_vtu(const InputFile& file);
ParsedFile read_legacy_vtk(const InputFile& file);

}  // namespace grainpack
