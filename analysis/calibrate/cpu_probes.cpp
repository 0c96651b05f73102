#include "analysis/calibrate/probes.hpp"
#include "analysis/harness/vector_clones.hpp"
#include "analysis/harness/wrong_result.hpp"

namespace meparalel::probe {
namespace {

constexpr int cpu_chains = 12;
/// Few enough that the sums stay exact in a float.
constexpr int cpu_steps = 1 << 20;

/// Four streams at once keep more loads in flight than one.
VECTOR_CLONES
unsigned sum_words(Words words, int threads) {
  const unsigned* data = words.data;
  const std::size_t part = words.count / 4;
  unsigned sum = 0;
#pragma omp parallel for simd num_threads(threads) reduction(+ : sum)
  for (std::size_t i = 0; i < part; ++i) {
    sum += data[i] + data[part + i] + data[2 * part + i] + data[3 * part + i];
  }
  return sum;
}

VECTOR_CLONES
void copy_words(Words from, unsigned* to, int threads) {
  const unsigned* data = from.data;
#pragma omp parallel for simd num_threads(threads)
  for (std::size_t i = 0; i < from.count; ++i) to[i] = data[i];
}

/// Enough independent chains to hide the latency. Returns the mean of their ends.
template <class T, int bytes>
VECTOR_CLONES double run_chains(T factor, T term) {
  using Vector [[gnu::vector_size(bytes)]] = T;
  constexpr int lanes = bytes / sizeof(T);
  Vector x[cpu_chains];
  for (int c = 0; c < cpu_chains; ++c) x[c] = Vector{} + static_cast<T>(c);
  for (int step = 0; step < cpu_steps; ++step) {
#pragma GCC unroll 12
    for (Vector& chain : x) chain = chain * factor + term;
  }
  double sum = 0;
#pragma GCC unroll 12
  for (const Vector chain : x) {
    for (int lane = 0; lane < lanes; ++lane) sum += chain[lane];
  }
  return sum / (lanes * cpu_chains);
}

}  // namespace

void cpu_fill(Words words, int threads) {
#pragma omp parallel for num_threads(threads)
  for (std::size_t i = 0; i < words.count; ++i) words.data[i] = word_at(i);
}

void cpu_read(Words words, int threads, lm::Observer* observer) {
  const lm::ScopedStage stage(observer, "read", {.bytes = 4.0 * words.count});
  require_near("checksum", 0, sum_words(words, threads), sum_of_words(words.count));
}

void cpu_copy(Words from, unsigned* to, int threads, lm::Observer* observer) {
  // A word left unwritten in any page then spoils the checksum.
  for (std::size_t i = 0; i < from.count; i += 1024) to[i] = 0;
  {
    const lm::ScopedStage stage(observer, "copy", {.bytes = 8.0 * from.count});
    copy_words(from, to, threads);
  }
  cpu_read({to, from.count}, threads, nullptr);
}

template <class T>
void cpu_multiply_add(int vector_bytes, int threads, lm::Observer* observer) {
  // Volatile, so that the compiler cannot work the chains out.
  const volatile T factor = 1;
  const volatile T term = 3;
  const auto run = vector_bytes == 64   ? run_chains<T, 64>
                   : vector_bytes == 32 ? run_chains<T, 32>
                                        : run_chains<T, 16>;
  const double flops = 2.0 * threads * cpu_steps * cpu_chains * vector_bytes / sizeof(T);
  const lm::ScopedStage stage(observer, "multiply-add", {.flops = flops});
  double sum = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : sum)
  for (int thread = 0; thread < threads; ++thread) sum += run(factor, term);
  require_near("sum", 0, sum, threads * (3.0 * cpu_steps + (cpu_chains - 1) / 2.0));
}

template void cpu_multiply_add<float>(int, int, lm::Observer*);
template void cpu_multiply_add<double>(int, int, lm::Observer*);
template void cpu_multiply_add<unsigned>(int, int, lm::Observer*);

}  // namespace meparalel::probe
