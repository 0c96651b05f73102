// A packing in a few lines, for programs and for people.
#pragma once

#include <string>

#include "dem/io/document.hpp"

namespace grainpack {

/// What a packing file needs beside its grains: format version, dimension, unit and container.
std::string header_json(const Packing& packing);

std::string summary_json(const Document& document, double total_seconds);

std::string summary_text(const Document& document);

}  // namespace grainpack
