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

/// Reads the trace in a stored profile, and analyses it. Throws BadProfile.
Profile load_profile(const std::filesystem::path& path);

}  // namespace meparalel
