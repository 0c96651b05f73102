// The GPU's part of a calibration. The definitions exist only if `lm::cuda_built`.
#pragma once

#include "analysis/calibrate/calibration.hpp"

namespace meparalel {

Ceilings gpu_ceilings(const std::string& device, bool quick);

/// Fills in the limits and effects, and the failures among them.
void add_gpu_details(Calibration& calibration, bool quick);

}  // namespace meparalel
