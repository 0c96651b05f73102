#include "analysis/characterize/profiles.hpp"

#include "analysis/core/profile_json.hpp"
#include "analysis/meparalel.hpp"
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
  if (lm::run_process({.command = command, .output = "/dev/null"}) != 0) {
    throw std::runtime_error(command[0] + " failed");
  }
  return load_profile(profile);
}

namespace {

/// Passes all stages on under one name.
class OneStage : public lm::Observer {
 public:
  OneStage(lm::Observer& observer, std::string_view name) : observer_(observer), name_(name) {}

  void begin(std::string_view /*stage*/) override { observer_.begin(name_); }
  void end(std::string_view /*stage*/, const lm::Work& work) noexcept override {
    observer_.end(name_, work);
  }

 private:
  lm::Observer& observer_;
  std::string_view name_;
};

}  // namespace

Profile profile_kernels(Model model, int Ladder::* size,
                        const std::function<void(const Kernel&)>& starting) {
  const bool gpu = needs_gpu(model);
  Profiler profiler({.title = "reference kernels", .gpu = gpu, .counters = gpu});
  for (const Kernel& kernel : kernels()) {
    starting(kernel);
    const std::unique_ptr<Trial> trial = kernel.make_trial(kernel.ladder.*size, 1);
    OneStage stage(profiler, kernel.name);
    trial->reset();
    trial->run(model, &stage);
    trial->check();
  }
  return profiler.finish().profile();
}

}  // namespace meparalel
