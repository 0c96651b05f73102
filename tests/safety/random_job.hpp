#pragma once

#include <string>

#include "tests/support/scratch.hpp"

namespace grainpack::test {

/// The options of `pack` for a job of 1 to some hundred grains. Most can be done, and some cannot.
/// A mesh or a list of diameters goes into `scratch`.
std::string random_job(int seed, const Scratch& scratch);

}  // namespace grainpack::test
