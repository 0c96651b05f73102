#pragma once

#include "dem/measure/statistics.hpp"
#include "dem/model/material.hpp"
#include "dem/model/packing.hpp"
#include "dem/model/run.hpp"

namespace grainpack {

/// All that the writers draw on.
struct Document {
  Packing packing;
  Statistics statistics;
  Run run;
  Material material;
};

}  // namespace grainpack
