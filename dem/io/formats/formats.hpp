// What a packing format offers, and grainpack's own formats.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "dem/report/packing_report.hpp"

namespace grainpack {

class Outputs;

/// What a packing file holds. Most formats say less than a Packing needs, and flags give the rest.
struct ParsedFile {
  std::vector<Grain> grains;
  /// One per grain. They count from 1 if the file has none.
  std::vector<std::uint64_t> ids;
  std::optional<Container> container;
  /// False if the container is only a box, with no word on which axes are periodic.
  bool periodic_known = false;
  std::optional<Unit> unit;
  std::optional<double> density;
  /// These three are in files that grainpack wrote, if the format has room for remarks.
  State state = State::free;
  double size_scale = 1;
  std::optional<Material> material;
  /// Only grainpack's own VTK files hold these two.
  std::optional<double> contact_gap;
  Recipe recipe;
  /// Doubts about the file that the user should hear.
  std::vector<std::string> warnings;
};

struct Format {
  /// As in FORMAT:FILE.
  std::string_view name;
  std::string_view extension;
  /// Each of these is null if the format lacks it.
  void (*write)(const std::filesystem::path& path, const PackingReport& report) = nullptr;
  /// Throws InputError, with the file's name and line.
  ParsedFile (*read)(const std::filesystem::path& path) = nullptr;
  /// Adds, to the outputs, the starter deck that loads `path` and any file that the deck needs.
  void (*add_deck)(const std::filesystem::path& path, const PackingReport& report,
                   Outputs& outputs) = nullptr;
};

void write_csv(const std::filesystem::path& path, const PackingReport& report);
void write_vtp(const std::filesystem::path& path, const PackingReport& report);
void write_vtu(const std::filesystem::path& path, const PackingReport& report);
void write_legacy_vtk(const std::filesystem::path& path, const PackingReport& report);

ParsedFile read_csv(const std::filesystem::path& path);
ParsedFile read_vtp(const std::filesystem::path& path);
ParsedFile read_vtu(const std::filesystem::path& path);
ParsedFile read_legacy_vtk(const std::filesystem::path& path);

}  // namespace grainpack
