#include <openacc.h>

#include "analysis/kernels/versions.hpp"

namespace meparalel {

bool reaches_gpu(OpenAcc) {
  int on_gpu = 0;
#pragma acc parallel num_gangs(1) copyout(on_gpu)
  on_gpu = acc_on_device(acc_device_nvidia);
  return on_gpu != 0;
}

}  // namespace meparalel
