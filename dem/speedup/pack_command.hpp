// Runs `grainpack pack` as a child, directly or through an MPI launcher.
#pragma once

#include <filesystem>

#include "dem/speedup/process_study.hpp"
#include "dem/speedup/request.hpp"

namespace grainpack::timing {

/// Runs `command` with the request's job and the options that follow, and returns its seconds.
/// Throws TimeLimit, Unreachable, InputError or std::runtime_error, by the exit status.
double time_pack(std::vector<std::string> command, const Request& request, Index count,
                 const meparalel::Facts& more);

/// `program` is the grainpack executable, by a path that other processes can use too.
Launch launch_pack(const std::filesystem::path& program, const Request& request,
                   const ProcessCase& what, double time_limit);

}  // namespace grainpack::timing
