// The measures that a bed is compared and meshed by, in words.
#pragma once

#include "dem/report/packing_report.hpp"

namespace grainpack {

/// Whether most grains have no contact at all.
inline bool hardly_touch(const Statistics& statistics) {
  return statistics.mean_coordination < 0.5;
}

/// One sentence: what the bed is, with its porosity and its coordination.
std::string result_sentence(const PackingReport& report, const Structure& structure);

/// "without 3 diameters at each end: z from 6 to 34 mm"
std::string core_extent_text(const Packing& packing, const Structure& structure);

/// For an inspection: the core, its radial profile, the correlations and the least gap.
std::vector<std::pair<std::string, std::string>> porosity_lines(const Packing& packing,
                                                                const Structure& structure);

}  // namespace grainpack
