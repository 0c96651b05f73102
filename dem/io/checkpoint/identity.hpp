#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "dem/files/checksum.hpp"
#include "dem/job/job.hpp"

namespace grainpack {

/// What decides a packing, as text by name, however the options spelled it. A setting that is not
/// in force is left out, so that jobs keep their identity when a later version adds options.
using JobIdentity = std::map<std::string, std::string>;

JobIdentity identify(const Job& job, lm::Backend backend);

/// The first difference, such as "its seed is 1, and this job's is 2".
std::optional<std::string> difference(const JobIdentity& other, const JobIdentity& own,
                                      std::string_view whose = "this job's");

}  // namespace grainpack
