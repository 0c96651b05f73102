// Six small CUDA programs, each with one planted fault and a mended twin that gives the same
// result. They know nothing of Meparalel:
//
//   meparalel run --counters --json a.json -- faults divergence
//   meparalel run --counters --json b.json -- faults divergence mended
//   meparalel compare a.json b.json
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "faults: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

__device__ unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ unsigned scramble(unsigned x) { return x * 1664525U + 1013904223U; }

constexpr unsigned side = 8192;
constexpr unsigned words = side * side;
constexpr unsigned block = 256;

/// Neighbouring threads go along a row of a matrix, or down a column.
__global__ void scramble_matrix(unsigned* data, bool by_rows) {
  const unsigned i = thread_number();
  const unsigned at = by_rows ? i : i % side * side + i / side;
  data[at] = scramble(data[at]);
}

void strided_access(unsigned* data, bool mended) {
  for (int k = 0; k < 400; ++k) scramble_matrix<<<words / block, block>>>(data, mended);
}

/// Each thread sums along a row of a tile. With 32 words to a row, all rows start in one bank.
template <int row_words>
__global__ void sum_rows(unsigned* data) {
  __shared__ volatile unsigned tile[32][row_words];
  const unsigned row = threadIdx.x % 32;
  tile[threadIdx.x / 32][row] = data[thread_number()];
  __syncthreads();
  unsigned sum = 0;
  for (int k = 0; k < 128; ++k) sum = 3 * sum + tile[row][k % 32];
  data[thread_number()] += sum;
}

void bank_conflicts(unsigned* data, bool mended) {
  for (int k = 0; k < 40; ++k) (mended ? sum_rows<33> : sum_rows<32>)<<<words / 1024, 1024>>>(data);
}

template <unsigned factor>
__device__ __noinline__ unsigned churn(unsigned x) {
  for (int k = 0; k < 256; ++k) x = x * factor + (x >> 7);
  return x;
}

/// An item's number picks one of four paths. Grouped, a warp's items all pick the same.
__global__ void churn_by_kind(unsigned* data, bool grouped) {
  const unsigned i = thread_number();
  const unsigned at = grouped ? i / 128 * 128 + i % 32 * 4 + i / 32 % 4 : i;
  const unsigned x = data[at];
  switch (at % 4) {
    case 0:
      data[at] = churn<5>(x);
      break;
    case 1:
      data[at] = churn<11>(x);
      break;
    case 2:
      data[at] = churn<21>(x);
      break;
    default:
      data[at] = churn<37>(x);
  }
}

void divergence(unsigned* data, bool mended) {
  for (int k = 0; k < 100; ++k) churn_by_kind<<<words / block, block>>>(data, mended);
}

__global__ void scramble_in_turns(unsigned* data, unsigned count, int times) {
  for (unsigned i = thread_number(); i < count; i += gridDim.x * blockDim.x) {
    unsigned x = data[i];
    for (int k = 0; k < times; ++k) x = scramble(x);
    data[i] = x;
  }
}

void low_occupancy(unsigned* data, bool mended) {
  for (int k = 0; k < 200; ++k) scramble_in_turns<<<mended ? 8192 : 32, block>>>(data, words, 1);
}

void tiny_launches(unsigned* data, bool mended) {
  const unsigned piece = mended ? words : 4096;
  for (int k = 0; k < 6; ++k) {
    for (unsigned first = 0; first < words; first += piece) {
      scramble_in_turns<<<piece / block, block>>>(data + first, piece, 1);
    }
  }
}

void needless_copies(unsigned* data, bool mended) {
  std::vector<unsigned> host(words);
  for (int k = 0; k < 20; ++k) {
    scramble_in_turns<<<8192, block>>>(data, words, 1);
    if (mended) continue;
    require(cudaMemcpy(host.data(), data, sizeof(unsigned) * words, cudaMemcpyDefault));
    require(cudaMemcpy(data, host.data(), sizeof(unsigned) * words, cudaMemcpyDefault));
  }
}

struct Pair {
  const char* fault;
  void (*run)(unsigned* data, bool mended);
};

constexpr Pair pairs[] = {{"strided_access", strided_access}, {"bank_conflicts", bank_conflicts},
                          {"divergence", divergence},         {"low_occupancy", low_occupancy},
                          {"tiny_launches", tiny_launches},   {"needless_copies", needless_copies}};

__global__ void number_words(unsigned* data) { data[thread_number()] = thread_number(); }

}  // namespace

int main(int argc, char** argv) {
  const bool mended = argc == 3 && std::strcmp(argv[2], "mended") == 0;
  for (const Pair& pair : pairs) {
    if (argc != (mended ? 3 : 2) || std::strcmp(argv[1], pair.fault) != 0) continue;
    unsigned* data = nullptr;
    require(cudaMalloc(&data, sizeof(unsigned) * words));
    number_words<<<words / block, block>>>(data);
    pair.run(data, mended);
    require(cudaGetLastError());

    std::vector<unsigned> last(side);
    require(
        cudaMemcpy(last.data(), data + words - side, sizeof(unsigned) * side, cudaMemcpyDefault));
    unsigned checksum = 0;
    for (const unsigned word : last) checksum = 31 * checksum + word;
    std::printf("checksum %08x\n", checksum);
    return 0;
  }
  std::fputs("Usage: faults FAULT [mended], where FAULT is one of:\n", stderr);
  for (const Pair& pair : pairs) std::fprintf(stderr, "  %s\n", pair.fault);
  return 2;
}
