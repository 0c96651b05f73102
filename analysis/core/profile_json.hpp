// The stored form of a profile. It holds the whole trace, so a later release can analyse it anew.
#pragma once

#include <filesystem>
#include <stdexcept>

#include "analysis/core/profile.hpp"

namespace meparalel {

/// The message names the file and the cause.
class BadProfile : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

std::string to_json(const Profile& profile);

/// What a job can tell of itself without a profile.
struct Resources {
  Processes processes;
  /// As a mean over the processes.
  double solve_communication_share = 0;
};

std::string to_json(const Resources& resources);
/// Throws std::exception for any other text.
Resources resources_from(std::string_view text);

/// Reads the trace in a stored profile, and analyses it. Throws BadProfile.
Profile load_profile(const std::filesystem::path& path);

}  // namespace meparalel
