#pragma once

#include "dem/packer.hpp"
#include "dem/run/outcome.hpp"

namespace grainpack {

/// A program whose result would be lost without a file requires one.
enum class OutputFile { optional, required };

/// All of `grainpack pack` but the printing: reads the job, solves it and writes the outputs.
Outcome run_pack(const Arguments& arguments, const Listener& listener, OutputFile output_file);

}  // namespace grainpack
