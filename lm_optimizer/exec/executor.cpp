#include "lm_optimizer/exec/executor.hpp"

#include <omp.h>

#include "lm_optimizer/exec/config.hpp"
#include "lm_optimizer/exec/device.hpp"
#include "lm_optimizer/exec/host_executor.hpp"

namespace lm {

std::unique_ptr<Executor> make_executor(Backend backend, int threads) {
  if (backend == Backend::serial) return std::make_unique<HostExecutor>(backend, 1);
  if (backend == Backend::cpu) {
    return std::make_unique<HostExecutor>(backend, threads > 0 ? threads : omp_get_max_threads());
  }
  if constexpr (cuda_built) {
    return device::make_executor();
  } else {
    throw BackendUnavailable("this program was built without CUDA");
  }
}

}  // namespace lm
