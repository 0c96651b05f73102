// A packing in a few lines, for programs and for people.
#pragma once

#include <string>

#include "dem/report/packing_report.hpp"

namespace grainpack {

/// Of a packing that has just been made. They make no collective call, so the report of a part
/// must have its species.
std::string summary_json(const PackingReport& report, double total_seconds);
std::string summary_text(const PackingReport& report);

/// Of any packing. The document has its structure.
std::string inspection_json(const PackingReport& report);
std::string inspection_text(const PackingReport& report);

/// Enough to show a wrong unit or container.
std::string conversion_text(const PackingReport& report);

/// The lines of an inspection, each a name and a value.
std::vector<std::pair<std::string, std::string>> describe(const PackingReport& report,
                                                          const Structure& structure);

/// "1000 spheres"
std::string count_text(const Packing& packing);

}  // namespace grainpack
