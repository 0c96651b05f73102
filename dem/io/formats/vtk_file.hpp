// The points and arrays of a VTK file.
//
// VTK's own readers trust each count in a file. A damaged one makes them crash, ask for all memory,
// or return fewer points without a word, and they take at most 2 GiB from memory. So the layouts
// are walked here, with each count checked against the bytes that are there. Cells are passed over.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dem/model/vec3.hpp"

namespace grainpack {

struct NumberType {
  enum Kind { signed_integer, unsigned_integer, real };
  Kind kind = unsigned_integer;
  int bytes = 1;
};

/// Knows the names of both the XML and the legacy files, in any letter case.
std::optional<NumberType> find_number_type(std::string_view name);

/// Text is an array of its bytes.
struct VtkArray {
  std::string name;
  Index components = 1;
  NumberType type;
  /// In this machine's byte order. An array that nothing reads may have none.
  std::string bytes;

  Index size() const { return std::ssize(bytes) / type.bytes; }
  double operator[](Index i) const;
  /// Exact beyond 2^53 too. Empty if it is negative or has a fraction.
  std::optional<std::uint64_t> whole_number(Index i) const;

  /// Adds a number that is written as text. Throws InputError if it is none.
  void append(std::string_view word);
  void swap_byte_order();
};

struct VtkPiece {
  VtkArray points;
  std::vector<VtkArray> point_data;
  /// The names of the arrays of its cells.
  std::vector<std::string> cell_data;
};

struct VtkFile {
  std::vector<VtkArray> fields;
  std::vector<VtkPiece> pieces;
};

inline constexpr std::string_view orientation_array = "orientation";

/// An array of the points is read only if its tuples have so many numbers.
constexpr Index wanted_components(std::string_view name) {
  return name == orientation_array ? 4 : 1;
}

/// Whether the values of the array with this name are needed.
using ArrayFilter = bool (*)(std::string_view name);

/// These throw InputError with the bare cause. In what they return, each piece has three
/// coordinates and a tuple of each needed array for each of its points.
VtkFile parse_vtk_xml(std::string bytes, ArrayFilter needed);
VtkFile parse_legacy_vtk(std::string_view bytes, ArrayFilter needed);

/// Takes the next word off the front, across line ends. Empty at the end.
std::string_view next_vtk_word(std::string_view& text);

[[noreturn]] void refuse_as_damaged(std::string_view cause);

}  // namespace grainpack
