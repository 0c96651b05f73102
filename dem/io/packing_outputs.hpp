#pragma once

#include <filesystem>

#include "dem/io/format_table.hpp"
#include "dem/job/job.hpp"
#include "dem/options/outputs.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

/// Adds the files that the settings ask for about a packing: `--output`, `--decks`, `--contacts`,
/// `--bonds`, `--bodies`, `--surface` and `--paraview`. Until they are written, `report` need have
/// only its shapes. Throws InputError.
void add_packing_outputs(const Settings& settings, const PackingReport& report, Outputs& outputs);

/// The files of `--output`. Throws InputError.
std::vector<FormatFile> packing_files(const Settings& settings);
/// Whether one of them has a format of one of these names.
bool writes_format(const Settings& settings, std::initializer_list<std::string_view> names);

/// False if all that the settings ask for are files of bare grains.
bool outputs_need_container(const Settings& settings);

/// Fits the wind-up of a bed with friction, and measures its structure, once for all the files that
/// need them.
void prepare_outputs(const Settings& settings, PackingReport& report);

/// Throws InputError unless the bed suits the test that the settings ask for, if any.
void check_test(const Settings& settings, State state, const Container& container);

/// Warns of all that a packing's file held and those of `--output` will not. For a new packing,
/// that is only its tangential forces.
void warn_of_losses(const Settings& settings, const PackingReport& report, const Warn& warn);

/// For a packing that was read and measured, warns if its overlaps may throw the grains apart once
/// a starter deck is run.
void warn_of_unrest(const Settings& settings, const PackingReport& report, const Warn& warn);

/// The path of a setting whose name ends in `extension`. Refuses any other.
std::filesystem::path path_ending_in(const Setting& setting, std::string_view extension);

/// The container's boundary. In .vtp, the cell array `periodic` marks the faces that are no walls.
void write_surface_vtp(const std::filesystem::path& path, const PackingReport& report);
void write_surface_stl(const std::filesystem::path& path, const PackingReport& report);

/// One line per contact, in .vtp. Across a periodic face, it ends at the image of its grain.
void write_contact_network(const std::filesystem::path& path, const PackingReport& report);

/// The same contacts as CSV.
void write_bonds(const std::filesystem::path& path, const PackingReport& report);

}  // namespace grainpack
