// The packing formats. Each is one small file, and one row of the table in formats.cpp.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "dem/io/document.hpp"

namespace grainpack {

struct Format {
  /// As in FORMAT:FILE.
  std::string_view name;
  std::string_view extension;
  void (*write)(const std::filesystem::path& path, const Document& document);
};

std::span<const Format> formats();

void write_csv(const std::filesystem::path& path, const Document& document);
void write_vtp(const std::filesystem::path& path, const Document& document);

}  // namespace grainpack
