// A packing in a few lines, for programs and for people.
#pragma once

#include <string>

#include "dem/io/document.hpp"

namespace grainpack {

/// Of a packing that has just been made.
std::string summary_json(const Document& document, double total_seconds);
std::string summary_text(const Document& document);

/// Of any packing. The document has its structure.
std::string inspection_json(const Document& document);
std::string inspection_text(const Document& document);

/// Enough to show a wrong unit or container.
std::string conversion_text(const Document& document);

/// The lines of an inspection, each a name and a value.
std::vector<std::pair<std::string, std::string>> describe(const Document& document,
                                                          const Structure& structure);

/// "1000 spheres"
std::string count_text(const Packing& packing);

}  // namespace grainpack
