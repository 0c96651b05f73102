#include "lm_optimizer/solver/dense_step.hpp"

#include "lm_optimizer/exec/config.hpp"
#include "lm_optimizer/exec/device.hpp"
#include "lm_optimizer/exec/for_each.hpp"
#include "lm_optimizer/platform/module_path.hpp"
#include "lm_optimizer/solver/dense_kernels.hpp"

namespace lm {

DenseStep::DenseStep(Executor& exec, DenseAlgebra& algebra, Index unknowns)
    : exec_(exec),
      algebra_(algebra),
      jacobian_(exec),
      residuals_(exec),
      change_(exec),
      normal_(exec, unknowns * unknowns),
      factor_(exec, unknowns * unknowns),
      gradient_(exec, unknowns),
      scale_(exec, unknowns),
      step_(exec, unknowns) {
  // One triangle is never written, but is copied with the other.
  normal_.zero();
  scale_.zero();
}

double DenseStep::bytes(double residuals, double unknowns) {
  return sizeof(double) * unknowns * (residuals + 2 * unknowns);
}

void DenseStep::reset(Index rows) {
  jacobian_.reset(rows * step_.size());
  residuals_.reset(rows);
  change_.reset(rows);
  jacobian_.zero();
  residuals_.zero();
}

bool DenseStep::form_normal_equations() {
  const double n = step_.size();
  const ScopedStage stage(exec_.observer(), stage::normal_matrix,
                          {.bytes = sizeof(double) * (jacobian_.size() + n * n / 2),
                           .flops = (n + 3) * jacobian_.size()});
  algebra_.gram(jacobian(), square(normal_));
  algebra_.multiply(jacobian(), true, residuals_.data(), gradient_.data());
  return reduce(exec_, step_.size(), CheckDiagonal{square(normal_)}) == 0;
}

void DenseStep::raise_scale_to_diagonal() {
  for_each(exec_, step_.size(), RaiseScale{square(normal_), scale_.view()});
}

bool DenseStep::solve(double damping) {
  const double n = step_.size();
  const ScopedStage stage(exec_.observer(), stage::factor,
                          {.bytes = sizeof(double) * n * n, .flops = n * n * (n / 3 + 2)});
  exec_.copy(factor_.data(), normal_.data(), normal_.size() * sizeof(double));
  for_each(exec_, step_.size(),
           Damp{.gradient = gradient_.view(),
                .scale = scale_.view(),
                .damping = damping,
                .matrix = square(factor_),
                .right_side = step_.view()});
  return algebra_.solve(square(factor_), step_.data());
}

double DenseStep::predicted_decrease() {
  algebra_.multiply(jacobian(), false, step_.data(), change_.data());
  return reduce(exec_, residuals_.size(), DecreaseOfRow{residuals_.view(), change_.view()});
}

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
