#include "analysis/cupti/rehearsal.hpp"

#include <cupti_checkpoint.h>

#include "analysis/core/trace.hpp"
#include "analysis/cupti/check.hpp"
#include "analysis/cupti/pc_sampling.hpp"
#include "analysis/cupti/range_profiler.hpp"

namespace meparalel {
namespace {

namespace checkpoint = NV::Cupti::Checkpoint;

/// The samples of a briefer kernel mostly show it starting and ending.
constexpr double least_sampled_seconds = 10e-6;

/// A copy of all the memory that a context can reach, pinned and managed memory too.
class SavedMemory {
 public:
  explicit SavedMemory(CUcontext context) {
    using checkpoint::CUpti_Checkpoint;
    handle_ = {MEPARALEL_SIZE_OF(CUpti_Checkpoint), .ctx = context};
    check_cupti(checkpoint::cuptiCheckpointSave(&handle_));
  }
  SavedMemory(const SavedMemory&) = delete;
  SavedMemory& operator=(const SavedMemory&) = delete;
  ~SavedMemory() { checkpoint::cuptiCheckpointFree(&handle_); }

  /// Runs `work`, and puts the memory back however that ends.
  void undoing(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      if (cuCtxSynchronize() == CUDA_SUCCESS) restore();
      throw;
    }
    restore();
  }

 private:
  void restore() {
    if (checkpoint::cuptiCheckpointRestore(&handle_) == CUPTI_SUCCESS) return;
    // The kernel would run twice on its data, and the program would go on to a wrong result.
    fmt::print(stderr,
               "meparalel: error: the GPU's memory could not be put back after counting; run "
               "without counters\n");
    std::_Exit(1);
  }

  checkpoint::CUpti_Checkpoint handle_{};
};

void await(CUresult queued) {
  if (queued != CUDA_SUCCESS) throw LaunchFailed{queued};
  if (const CUresult done = cuCtxSynchronize(); done != CUDA_SUCCESS) throw LaunchFailed{done};
}

void run_once(const Launch& launch) {
  std::vector<CUlaunchAttribute> attributes = launch.attributes;
  CUlaunchConfig config = launch.config;
  config.attrs = attributes.data();
  config.numAttrs = static_cast<unsigned>(attributes.size());
  await(cuLaunchKernelEx(&config, launch.function, launch.parameters, launch.extra));
}

}  // namespace

Measurement rehearse(const Launch& launch, CUcontext context, MetricSet& set, Modules& modules) {
  // A module is loaded on first use, and the saved copy must cover its variables.
  CUfunction loaded = launch.function;
  cuKernelGetFunction(&loaded, reinterpret_cast<CUkernel>(launch.function));
  cuFuncLoad(loaded);
  SavedMemory memory(context);
  Measurement result;
  memory.undoing([&] {
    if (launch.prepare) await(launch.prepare());
    RangeProfiler counting(context, set);
    run_once(launch);
    result.counters = counting.read();
  });
  const double seconds = result.counters[Count::seconds];
  if (seconds < least_sampled_seconds || is_library_kernel(kernel_name(launch.symbol.c_str())))
    return result;
  try {
    memory.undoing([&] {
      if (launch.prepare) await(launch.prepare());
      result.lines = modules.lines_of(sample_warps(context, seconds, [&] { run_once(launch); }),
                                      launch.config.blockDimX);
    });
  } catch (const std::runtime_error& error) {
    result.unsampled = error.what();
  }
  return result;
}

}  // namespace meparalel
