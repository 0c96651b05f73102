// Rows of numbers in which blanks are not the only separator.
#pragma once

#include "dem/io/formats/formats.hpp"
#include "dem/io/solvers/lines.hpp"

namespace grainpack {

/// The values of a line, up to any #. Semicolons part them, or else commas, or else blanks. Quotes
/// around a value are dropped, and so are empty values at the end.
std::vector<std::string_view> values_of(std::string_view line);

/// Moves to the next line that has values, and gives them. Empty at the end of the file.
std::vector<std::string_view> next_values(Lines& lines);

/// Takes Fortran's 1.5D-3 too.
std::optional<double> to_fortran_number(std::string_view value);

/// Refuses the present line unless all its values are numbers.
std::vector<double> numbers_in(const Lines& lines, const std::vector<std::string_view>& values);

/// Adds a grain with the next id. Refuses the present line if the numbers cannot be a grain.
void add_grain(const Lines& lines, const Grain& grain, ParsedFile& parsed);

/// For a row whose last value is read. If the file ends right there, that may have lost digits.
void warn_if_row_is_open(const InputFile& file, const Lines& lines, ParsedFile& parsed);

}  // namespace grainpack
