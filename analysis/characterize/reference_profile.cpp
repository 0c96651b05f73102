#include "analysis/characterize/reference_profile.hpp"

#include "analysis/meparalel.hpp"

namespace meparalel {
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

Profile profile_kernels(Model model, int Ladder::*size,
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
