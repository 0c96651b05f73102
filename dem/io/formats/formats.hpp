// The packing formats. Each is one small file, and one row of the table in formats.cpp.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "dem/io/document.hpp"

namespace grainpack {

class Outputs;

/// What a packing file holds. Most formats say less than a Packing needs, and flags give the rest.
struct Stored {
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
  void (*write)(const std::filesystem::path& path, const Document& document) = nullptr;
  /// Throws InputError, with the file's name and line.
  Stored (*read)(const std::filesystem::path& path) = nullptr;
  /// Adds, to the outputs, the starter deck that loads `path` and any file that the deck needs.
  void (*add_deck)(const std::filesystem::path& path, const Document& document,
                   Outputs& outputs) = nullptr;
};

std::span<const Format> formats();

enum class Access { read, write };

struct FormatFile {
  const Format* format;
  std::filesystem::path path;
};

/// The format and the file that FORMAT:FILE or FILE names. Throws InputError if no format fits.
FormatFile find_format(const std::string& text, Access access);

void write_csv(const std::filesystem::path& path, const Document& document);
void write_vtp(const std::filesystem::path& path, const Document& document);
void write_vtu(const std::filesystem::path& path, const Document& document);
void write_legacy_vtk(const std::filesystem::path& path, const Document& document);
void write_png(const std::filesystem::path& path, const Document& document);
void write_html(const std::filesystem::path& path, const Document& document);

Stored read_csv(const std::filesystem::path& path);
Stored read_vtp(const std::filesystem::path& path);
Stored read_vtu(const std::filesystem::path& path);
Stored read_legacy_vtk(const std::filesystem::path& path);

}  // namespace grainpack
