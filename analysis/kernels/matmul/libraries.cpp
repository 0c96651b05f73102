// The product by OpenBLAS and by cuBLAS. Each is in a module, so that the program starts without.
#include <omp.h>

#include <stdexcept>

#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/matmul/modules.hpp"
#include "analysis/kernels/matmul/problem.hpp"
#include "lm_optimizer/exec/config.hpp"
#include "lm_optimizer/platform/module_path.hpp"

namespace meparalel {
namespace {

constexpr const char* openblas_module = "libmeparalel_openblas.so";
constexpr const char* cublas_module = "libmeparalel_cublas.so";

auto* cublas_product() {
  static auto* const product = lm::module_function<decltype(meparalel_cublas_product)>(
      cublas_module, "meparalel_cublas_product");
  return product;
}

}  // namespace

const char* load(OpenBlas) {
  return lm::module_function<decltype(meparalel_openblas_core)>(openblas_module,
                                                                "meparalel_openblas_core")();
}

void load(CuBlas) { cublas_product(); }

void solve(OpenBlas, const Matmul& p, lm::Observer* observer) {
  static auto* const product = lm::module_function<decltype(meparalel_openblas_product)>(
      openblas_module, "meparalel_openblas_product");
  const lm::ScopedStage stage(observer, "multiply", p.work());
  product(omp_get_max_threads(), p.n, p.a, p.b, p.c);
}

void solve(CuBlas, [[maybe_unused]] const Matmul& p, [[maybe_unused]] lm::Observer* observer) {
  if constexpr (lm::cuda_built) {
    const std::size_t size = static_cast<std::size_t>(p.n) * p.n;
    const gpu::Array<float> a(p.a, size), b(p.b, size), c(size);
    {
      const lm::ScopedStage stage(observer, "multiply", p.work());
      const int status = cublas_product()(p.n, a.data(), b.data(), c.data());
      if (status != 0) throw std::runtime_error("cuBLAS gave status " + std::to_string(status));
    }
    c.download(p.c);
  }
}

}  // namespace meparalel
