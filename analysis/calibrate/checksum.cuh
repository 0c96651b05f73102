#pragma once

#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/harness/wrong_result.hpp"
#include "lm_optimizer/trace/observer.hpp"

namespace meparalel::probe {

/// A kernel's last call, by all its threads. It also keeps the compiler from dropping their work.
__device__ inline void add_to_checksum(unsigned* checksum, unsigned value) {
  value = gpu::block_sum(value);
  if (threadIdx.x == 0) atomicAdd(checksum, value);
}

/// Runs `launch(checksum)` as a stage, and checks what its kernels added up.
template <class Launch>
void run_checked(lm::Observer* observer, const char* name, lm::Work work, unsigned expected,
                 const Launch& launch) {
  gpu::Array<unsigned> checksum(1);
  checksum.zero();
  {
    const lm::ScopedStage stage(observer, name, work);
    launch(checksum.data());
  }
  unsigned found = 0;
  checksum.download(&found);
  require_near("checksum", 0, found, expected);
}

/// Enough blocks to fill the GPU several times over.
inline unsigned many_blocks() { return 32 * gpu::properties().multiprocessors; }

}  // namespace meparalel::probe
