// The files that a command is asked to write.
#pragma once

#include <functional>
#include <vector>

#include "dem/options/settings.hpp"
#include "lm_optimizer/exec/communicator.hpp"

namespace grainpack {

/// Collects output files, checks them before the work is done, and writes them after.
/// With processes, all make each call and get the same errors. The first alone writes a file that
/// is not shared.
class Outputs {
 public:
  using Write = std::function<void(const std::filesystem::path&)>;

  /// The input files that the settings name are never written to, and neither is `other_input`.
  explicit Outputs(const Settings& settings, const std::filesystem::path& other_input = {},
                   lm::Communicator* processes = nullptr);

  /// Throws InputError if the file cannot be written, is an input, or is already an output.
  void check(const std::filesystem::path& path) const;
  /// Checks the file first. The name - is standard output.
  void add(const std::filesystem::path& name, Write write);
  /// For a file that all processes write. It must be an ordinary one, in a folder that all see.
  void check_shared(const std::filesystem::path& path) const;
  /// All processes call `write`, which agrees on its failures.
  void add_shared(const std::filesystem::path& name, Write write);
  /// For a file in folders that are made, where they are missing, when it is written.
  void add_with_folders(const std::filesystem::path& path, Write write);

  std::vector<std::string> names() const;
  /// If so, a summary belongs on standard error.
  bool take_standard_output() const;

  /// Writes every file that can be written, and then throws if any could not.
  void write() const;

 private:
  struct Output {
    std::filesystem::path path;
    Write write;
    bool is_shared = false;
  };

  void check_alone(const std::filesystem::path& path) const;
  /// Returns the failure, if any.
  std::string try_writing(const Output& output) const;

  std::vector<std::filesystem::path> inputs_;
  std::vector<Output> outputs_;
  lm::Communicator* processes_;
};

}  // namespace grainpack
