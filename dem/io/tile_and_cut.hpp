// What --tile and --cut do to a packing that is read. Each function throws InputError.
#pragma once

#include "dem/io/formats/formats.hpp"
#include "dem/options/settings.hpp"

namespace grainpack {

/// With --cut, the options for a container describe the new one, and not the file's.
struct Cut {
  Container container;
  /// The settings by which the file is to be read.
  Settings of_file;
};

/// Empty without --cut. The file's lengths are already in `unit`.
std::optional<Cut> read_cut(const ParsedFile& parsed, const std::string& file,
                            const Settings& settings, Unit unit, const Warn& warn);

/// Options that replace a file's own cell would leave gaps or seams between its tiles.
void check_cell_is_kept(const ParsedFile& parsed, const std::string& file,
                        const Settings& settings);

void apply_tile(const Setting& tile, PackingReport& report);

/// The bed is then in this container, and a free one unless it is held as before.
void apply_cut(Container container, PackingReport& report, const Warn& warn);

/// The options that made the file's bed will not make the one that it is about to become.
inline void note_change(PackingReport& report) {
  report.recipe.options.clear();
  Source& source = report.source.value();
  source.count_read = source.count_read.value_or(report.packing.body_count());
}

}  // namespace grainpack
