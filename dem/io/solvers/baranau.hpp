// Baranau's generator saves the diameters that it was given, and not those that it reached.
#pragma once

#include "dem/io/formats/formats.hpp"

namespace grainpack {

/// A warning, if the diameters of this .xyzd file seem to be unscaled.
std::optional<std::string> unscaled_diameters(const std::filesystem::path& path,
                                              const std::vector<Grain>& grains);

}  // namespace grainpack
