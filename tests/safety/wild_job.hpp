#pragma once

#include <string>

#include "tests/support/scratch.hpp"

namespace grainpack::test {

/// The options of `pack` for a job of 1 to some hundred grains. It is drawn with no care for
/// whether it can be done. A mesh or a list of diameters goes into `scratch`.
std::string wild_job(int seed, const Scratch& scratch);

}  // namespace grainpack::test
