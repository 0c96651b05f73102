#include "analysis/harness/machine.hpp"

#include <omp.h>
#include <unistd.h>

#include "lm_optimizer/exec/executor.hpp"

namespace meparalel {

std::size_t last_cache_bytes() {
  // Some systems do not tell; few of those have more than this.
  constexpr long usual_cache = 32 << 20;
  const long cache = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return cache > 0 ? cache : usual_cache;
}

Machine open_machine(int threads) {
  if (threads > 0) omp_set_num_threads(threads);
  Machine machine{.cpu = lm::make_executor(lm::Backend::cpu)->description(),
                  .one_core = lm::make_executor(lm::Backend::serial)->description(),
                  .threads = omp_get_max_threads(),
                  .cache_bytes = last_cache_bytes()};
  try {
    machine.gpu = lm::make_executor(lm::Backend::cuda)->description();
  } catch (const lm::BackendUnavailable& error) {
    machine.no_gpu = error.what();
  }
  return machine;
}

std::function<void()> cpu_cache_evictor(const Machine& machine) {
  const std::size_t bytes = 2 * machine.cache_bytes;
  return [bytes, filler = std::shared_ptr<char[]>(new char[bytes])] {
    constexpr std::size_t line = 64;
    volatile char* written = filler.get();
#pragma omp parallel for
    for (std::size_t at = 0; at < bytes; at += line) written[at] = 1;
  };
}

}  // namespace meparalel
