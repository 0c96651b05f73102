#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace meparalel {

struct Machine {
  /// The processor, with all the threads in use and with one.
  std::string cpu;
  std::string one_core;
  int threads = 1;
  /// The CPU's last level of cache.
  std::size_t cache_bytes = 0;
  /// Empty if CUDA cannot be used, and then `no_gpu` says why.
  std::string gpu;
  std::string no_gpu;
};

/// The size of the CPU's last level of cache.
std::size_t last_cache_bytes();

/// Starts CUDA if it can, and gives OpenMP its thread count, where 0 means all.
Machine open_machine(int threads = 0);

/// Each call of the result fills the caches of all threads with other data.
std::function<void()> cpu_cache_evictor(const Machine& machine);

}  // namespace meparalel
