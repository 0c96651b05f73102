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

void write_csv(const std::filesystem::path& path, const Document& document);
void write_vtp(const std::filesystem::path& path, const Document& document);

}  // namespace grainpack
