#include "lm_optimizer/solver/dense_module.hpp"

#include "lm_optimizer/exec/config.hpp"
#include "lm_optimizer/exec/device.hpp"
#include "lm_optimizer/platform/module_path.hpp"

namespace lm {
namespace {

auto* algebra_maker(bool on_gpu) {
  try {
    return module_function<decltype(lm_make_dense_algebra)>(
        on_gpu ? "liblm_cublas.so" : "liblm_openblas.so", "lm_make_dense_algebra");
  } catch (const std::runtime_error& error) {
    throw BackendUnavailable(std::string("the dense solver cannot be loaded: ") + error.what());
  }
}

}  // namespace

std::unique_ptr<DenseAlgebra> load_dense_algebra(Executor& exec) {
  const bool on_gpu = exec.backend() == Backend::cuda;
  void* stream = nullptr;
  if constexpr (cuda_built) {
    if (on_gpu) stream = device::stream(exec);
  }
  return std::unique_ptr<DenseAlgebra>(algebra_maker(on_gpu)(exec.threads(), stream));
}

}  // namespace lm
