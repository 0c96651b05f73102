// The settings that go into the files, and not into the solve. These functions throw InputError.
#pragma once

#include "dem/options/settings.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// `material`, with the values that the settings give in place of its own.
Material read_material(const Settings& settings, Material material = {});

double read_contact_gap(const Settings& settings, double otherwise = default_contact_gap);

/// The settings that decide the packing, spelled the same from a job file and from flags. Input
/// files lose their folders, so that the same job gives the same bytes anywhere.
Recipe read_recipe(const Settings& settings, std::uint64_t seed, std::string version);

}  // namespace grainpack
