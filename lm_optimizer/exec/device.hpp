// The CUDA back end as plain C++ sees it. The definitions exist only if `cuda_built`.
#pragma once

#include <memory>

#include "lm_optimizer/exec/executor.hpp"

namespace lm {

/// What a kernel returns for one index.
template <class Kernel>
using ValueOf = std::invoke_result_t<const Kernel&, Index>;

namespace device {

std::unique_ptr<Executor> make_executor(int host_threads, std::optional<int> turn);

/// The executor's cudaStream_t, for libraries that launch work of their own.
void* stream(Executor& exec);

// A .cu file instantiates these for each kernel, with the macros of launch.cuh.
template <class Kernel>
void for_each(Executor& exec, Index count, const Kernel& kernel);
template <class Kernel>
ValueOf<Kernel> reduce(Executor& exec, Index count, const Kernel& kernel,
                       const std::uint32_t* rows);

}  // namespace device
}  // namespace lm
