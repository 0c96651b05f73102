// From settings to a job, and to what its files say of it. These functions read the files that the
// settings name, and throw InputError.
#pragma once

#include "dem/job/job.hpp"
#include "dem/options/given_beds.hpp"
#include "dem/options/settings.hpp"
#include "dem/report/packing_report.hpp"
#include "dem/sieve/sieve_file.hpp"

namespace grainpack {

/// `given` are the beds of --start and --fixed, which a later layer has read.
Job read_job(const Settings& settings, const Warn& warn, const GivenBeds& given = {});

Unit read_unit(const Settings& settings);

/// Sets the job's container, fit and origin. Its unit is already set.
void read_container(const Settings& settings, Job& job, const Warn& warn);

/// Adds those of the settings to the job's container, which `read_container` does too.
void read_obstacles(const Settings& settings, Job& job, const Warn& warn);
/// Of one value of --obstacle. Empty if it names a file.
std::optional<ObstacleKind> obstacle_kind(std::string_view text);
/// Converted from --mesh-unit.
std::vector<Triangle> read_mesh_in(const Settings& settings, const std::filesystem::path& file,
                                   Unit unit);

/// Sets the job's sizes, and its diameters if listed. Its unit and container are already set.
void read_sizes(const Settings& settings, Job& job, const Warn& warn);

/// Sets the job's species and layers, if it has any, and what stands for them. All else is already
/// set.
void read_mixture(const Settings& settings, const GivenBeds& given, Job& job, const Warn& warn);

/// From a solid fraction, a porosity or a void ratio.
std::optional<double> read_solid_fraction(const Settings& settings);

/// The two halves of `read_sizes` for `--sieve`.
SieveCurve read_sieve_curve(const Settings& settings);
SizeDistribution sieve_sizes(const Settings& settings, const SieveCurve& curve, const Job& job,
                             const Warn& warn);

/// The option that names the kind of container, or null.
const Setting* find_container(const Settings& settings);

/// `material`, with the values that the settings give in place of its own.
Material read_material(const Settings& settings, Material material = {});

double read_contact_gap(const Settings& settings, double otherwise = default_contact_gap);

/// The settings that decide the packing, spelled the same from a job file and from flags. Input
/// files lose their folders, so that the same job gives the same bytes anywhere.
Recipe read_recipe(const Settings& settings, std::uint64_t seed, std::string version);

}  // namespace grainpack
