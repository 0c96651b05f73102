// From a fuzzer's bytes to the file that a reader gets.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dem/files/text_file.hpp"
#include "dem/io/format_table.hpp"

namespace grainpack::test {

/// The words of an input's first line, which stand for options.
class Mode {
 public:
  explicit Mode(std::string_view line);

  bool has(std::string_view word) const;
  /// Of a word KEY=VALUE.
  std::optional<std::string> value(std::string_view key) const;

  /// Writes a file that lasts until the next of its name. The word "gzip" packs the bytes, and
  /// "gzipped" says that they are packed. The name of an encoding becomes the file's.
  InputFile write(std::string_view name, std::string_view bytes) const;

 private:
  std::vector<std::string_view> words_;
};

/// A zip archive of the parts of a text. Each starts with a line that has @ and its name.
std::string zipped(std::string_view parts);

inline bool is_vtk(const Format& format) {
  return format.name.find("vt") != std::string_view::npos && format.read != nullptr;
}

}  // namespace grainpack::test
