#include "lm_optimizer/solver/dense_module.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "lm_optimizer/exec/config.hpp"
#include "lm_optimizer/exec/device.hpp"

namespace lm {
namespace {

/// In lib/ beside the program's bin/, or else where it was built.
std::filesystem::path find_module(const char* name) {
  namespace fs = std::filesystem;
  const fs::path beside =
      fs::canonical("/proc/self/exe").parent_path().parent_path() / "lib" / name;
  return fs::exists(beside) ? beside : fs::path(LM_MODULE_DIR) / name;
}

}  // namespace

std::unique_ptr<DenseAlgebra> load_dense_algebra(Executor& exec) {
  const bool on_gpu = exec.backend() == Backend::cuda;
  void* stream = nullptr;
  if constexpr (cuda_built) {
    if (on_gpu) stream = device::stream(exec);
  }
  // Never closed: these libraries keep threads and handlers of their own.
  void* module = dlopen(find_module(on_gpu ? "liblm_cublas.so" : "liblm_openblas.so").c_str(),
                        RTLD_NOW | RTLD_LOCAL);
  void* entry = module != nullptr ? dlsym(module, "lm_make_dense_algebra") : nullptr;
  if (entry == nullptr) {
    throw BackendUnavailable(std::string("the dense solver cannot be loaded: ") + dlerror());
  }
  const auto make = reinterpret_cast<decltype(&lm_make_dense_algebra)>(entry);
  return std::unique_ptr<DenseAlgebra>(make(exec.threads(), stream));
}

}  // namespace lm
