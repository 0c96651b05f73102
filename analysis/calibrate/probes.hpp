// Each probe marks one stage with the work that it does, and throws if its result is wrong.
#pragma once

#include <cstddef>

#include "lm_optimizer/trace/observer.hpp"

namespace meparalel::probe {

/// The probes' data: word i is (i + 1) times an odd constant. Their bits look random, and their
/// sums have a closed form.
constexpr unsigned word_at(std::size_t i) { return static_cast<unsigned>(i + 1) * 0x9e3779b1U; }

/// The sum of `count` words, `stride` apart from the first, modulo 2³².
constexpr unsigned sum_of_words(std::size_t count, std::size_t stride = 1) {
  return static_cast<unsigned>(count * (count - 1) / 2 * stride + count) * word_at(0);
}

/// An array that holds those words, or has room for them. Its size is a power of two.
struct Words {
  unsigned* data = nullptr;
  std::size_t count = 0;
};

// On the CPU, with that many threads.
void cpu_fill(Words words, int threads);
void cpu_read(Words words, int threads, lm::Observer* observer);
void cpu_copy(Words from, unsigned* to, int threads, lm::Observer* observer);
/// Chains of multiply-adds on vectors of 16, 32 or 64 bytes. T is float, double or unsigned.
template <class T>
void cpu_multiply_add(int vector_bytes, int threads, lm::Observer* observer);

// On the GPU. The definitions exist only if `lm::cuda_built`.
void gpu_fill(Words words);
void gpu_check(Words words);
/// Reads all the words, which are at least 64 KiB, `passes` times through the L2 cache.
void gpu_read(Words words, int passes, lm::Observer* observer);
/// Each thread copies 16 bytes.
void gpu_copy(Words from, unsigned* to, int block_size, lm::Observer* observer);
/// Reads one word in each `stride`, and declares only those.
void gpu_read_strided(Words words, int stride, lm::Observer* observer);
/// The lanes of a warp read shared words that are `stride` apart, up to 33.
void gpu_read_shared(int stride, lm::Observer* observer);
template <class T>
void gpu_multiply_add(lm::Observer* observer);
/// The lanes of a warp go down that many branches.
void gpu_diverge(int paths, lm::Observer* observer);
/// Atomic additions, spread over a power of two of addresses: in shared memory, at most 256.
void gpu_add_global(int addresses, lm::Observer* observer);
void gpu_add_shared(int addresses, lm::Observer* observer);
/// Launches a kernel of one thread that many times.
void gpu_launch(int launches, bool wait_for_each, lm::Observer* observer);

}  // namespace meparalel::probe
