// The stored profiles that a user names, and their places in suites.
#pragma once

#include <string>
#include <vector>

namespace meparalel {

struct ProfileFile {
  std::string path;
  /// The file's stem.
  std::string program;
  /// The name of the folder that holds it. Empty for a bare file name.
  std::string suite;
};

/// A folder among the paths stands for the profiles in it, in the order of their names, but for
/// those that are named otherwise too. It may hold other JSON files, such as an earlier map.
/// Throws BadProfile for a folder that cannot be read, or has no profile.
std::vector<ProfileFile> find_profile_files(const std::vector<std::string>& paths);

}  // namespace meparalel
