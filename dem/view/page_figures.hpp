// The figures on a packing's page. Each is left out where the bed gives it nothing to show.
#pragma once

#include "analysis/core/html.hpp"
#include "dem/report/packing_report.hpp"

namespace grainpack {

void add_porosity_figures(meparalel::Page& page, const PackingReport& report,
                          const Structure& structure);
void add_grain_figures(meparalel::Page& page, const PackingReport& report,
                       const Structure& structure);
void add_convergence_figure(meparalel::Page& page, const Run& run, State state);

}  // namespace grainpack
