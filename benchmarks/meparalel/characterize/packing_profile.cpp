#include "benchmarks/meparalel/characterize/packing_profile.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "analysis/core/files.hpp"
#include "analysis/core/profile_json.hpp"

namespace meparalel {
namespace {

/// Its standard output is dropped.
void run_silently(std::vector<std::string> command) {
  std::vector<char*> words(command.size() + 1);
  for (std::size_t k = 0; k < command.size(); ++k) words[k] = command[k].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (status != 0) throw std::runtime_error(command[0] + " failed");
}

}  // namespace

Profile profile_packing(const std::vector<std::string>& options) {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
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
  run_silently(std::move(command));
  return load_profile(profile);
}

}  // namespace meparalel
