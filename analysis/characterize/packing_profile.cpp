#include "analysis/characterize/packing_profile.hpp"

#include "analysis/core/profile_json.hpp"
#include "lm_optimizer/platform/files.hpp"
#include "lm_optimizer/platform/process.hpp"

namespace meparalel {

Profile profile_packing(const std::vector<std::string>& options) {
  namespace fs = std::filesystem;
  const lm::TemporaryFolder folder;
  const std::string profile = folder.path() / "profile.json";
  std::vector<std::string> command{fs::canonical("/proc/self/exe").replace_filename("grainpack"),
                                   "pack",
                                   "--quiet",
                                   "--counters",
                                   "--profile",
                                   profile,
                                   "-o",
                                   folder.path() / "bed.vtp"};
  command.insert(command.end(), options.begin(), options.end());
  if (lm::run({.command = command, .output = "/dev/null"}) != 0) {
    throw std::runtime_error(command[0] + " failed");
  }
  return load_profile(profile);
}

}  // namespace meparalel
