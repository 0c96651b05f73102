#include <omp.h>

#include "analysis/kernels/versions.hpp"

namespace meparalel {

bool reaches_gpu(OpenMpTarget) {
  // GCC's OpenACC ends the program if OpenMP has opened the device before it.
  reaches_gpu(OpenAcc{});
  int on_host = 1;
#pragma omp target map(from : on_host)
  on_host = omp_is_initial_device();
  return on_host == 0;
}

}  // namespace meparalel
