#include "lm_optimizer/exec/executor.hpp"

#include <algorithm>

#include "lm_optimizer/exec/config.hpp"
#include "lm_optimizer/exec/device.hpp"
#include "lm_optimizer/exec/host_executor.hpp"
#include "lm_optimizer/exec/host_loops.hpp"

namespace lm {

void* Executor::allocate(std::size_t bytes) {
  void* memory = take_memory(bytes);
  held_bytes_ += bytes;
  peak_bytes_ = std::max(peak_bytes_, held_bytes_);
  return memory;
}

void Executor::release(void* memory, std::size_t bytes) noexcept {
  if (memory == nullptr) return;
  return_memory(memory, bytes);
  held_bytes_ -= bytes;
}

std::unique_ptr<Executor> make_executor(Backend backend, int threads, std::optional<int> turn) {
  if (backend == Backend::serial) return std::make_unique<HostExecutor>(backend, 1);
  if (backend == Backend::cpu)
    return std::make_unique<HostExecutor>(backend, or_all_threads(threads));
  if constexpr (cuda_built) {
    return device::make_executor(or_all_threads(threads), turn);
  } else {
    throw BackendUnavailable("this program was built without CUDA");
  }
}

void fail_expectation(const char* condition, const char* function) {
  throw std::logic_error(std::string(function) + " expects " + condition +
                         "; this is a bug in grainpack");
}

}  // namespace lm
