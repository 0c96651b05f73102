// What the advice programs share. Each runs as `NAME [MEND...]` and prints a checksum and a time.
// A mend makes one change and keeps the result. Kernel lines that carry a fault's cost name the
// fault in a trailing comment.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <initializer_list>
#include <vector>

#define CHECK(call) check_status((call), __FILE__, __LINE__)

inline void check_status(cudaError_t status, const char* file, int line) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(status));
  std::exit(1);
}

// The mends named on the command line. Exits on one that the program does not offer.
class Mends {
 public:
  Mends(int argc, char** argv, std::initializer_list<const char*> offered)
      : chosen_(argv + 1, argv + argc) {
    for (const char* name : chosen_) {
      if (contains(offered, name)) continue;
      std::fprintf(stderr, "unknown mend '%s'; offered:", name);
      for (const char* known : offered) std::fprintf(stderr, " %s", known);
      std::fprintf(stderr, "%s\n", offered.size() ? "" : " none");
      std::exit(2);
    }
  }
  bool has(const char* name) const { return contains(chosen_, name); }

 private:
  template <class Names>
  static bool contains(const Names& names, const char* name) {
    for (const char* other : names)
      if (std::strcmp(other, name) == 0) return true;
    return false;
  }
  std::vector<const char*> chosen_;
};

template <class T>
class DeviceBuffer {
 public:
  explicit DeviceBuffer(size_t count) : count_(count) {
    if (count) CHECK(cudaMalloc(&data_, bytes()));
  }
  explicit DeviceBuffer(const std::vector<T>& host) : DeviceBuffer(host.size()) {
    upload(host.data());
  }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;
  ~DeviceBuffer() { CHECK(cudaFree(data_)); }

  T* data() const { return data_; }
  size_t size() const { return count_; }
  size_t bytes() const { return count_ * sizeof(T); }
  void zero() { CHECK(cudaMemset(data_, 0, bytes())); }
  void upload(const T* host) { CHECK(cudaMemcpy(data_, host, bytes(), cudaMemcpyHostToDevice)); }
  void download(T* host) const { CHECK(cudaMemcpy(host, data_, bytes(), cudaMemcpyDeviceToHost)); }

 private:
  T* data_ = nullptr;
  size_t count_;
};

// Pins a vector's memory for as long as this object lives, if `wanted`.
class Pin {
 public:
  template <class T>
  explicit Pin(std::vector<T>& host, bool wanted = true) : data_(wanted ? host.data() : nullptr) {
    if (data_) CHECK(cudaHostRegister(data_, host.size() * sizeof(T), cudaHostRegisterDefault));
  }
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin() {
    if (data_) CHECK(cudaHostUnregister(data_));
  }

 private:
  void* data_;
};

// Counter-based, so that any thread can draw any element: multiply and xor-shift rounds.
__host__ __device__ inline unsigned random_bits(unsigned seed, unsigned index) {
  unsigned bits = index * 0x9e3779b1u + seed * 0x632be5abu;
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return bits ^ bits >> 16;
}

__host__ __device__ inline float uniform(unsigned seed, unsigned index, float low, float high) {
  return low + (high - low) * 0x1p-24f * (random_bits(seed, index) >> 8);
}

inline std::vector<float> random_vector(size_t count, unsigned seed, float low, float high) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = uniform(seed, i, low, high);
  return values;
}

__global__ void fill_uniform(float* values, unsigned count, unsigned seed, float low, float high) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = uniform(seed, i, low, high);
}

inline void randomise(DeviceBuffer<float>& values, unsigned seed, float low, float high) {
  fill_uniform<<<(values.size() + 255) / 256, 256>>>(values.data(), values.size(), seed, low, high);
}

__device__ double checksum_total;

template <class T>
__device__ T warp_sum(T value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
  return value;
}

// Each block adds its values with random signs, so that misplaced values show, which they would not
// in a plain sum. Adding the blocks' magnitudes keeps the total clear of zero.
template <class T>
__global__ void add_checksum(const T* values, unsigned count) {
  __shared__ double partial[32];
  double sum = 0;
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const double value = values[i];
    sum += random_bits(99, i) & 1 ? value : -value;
  }
  sum = warp_sum(sum);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = warp_sum(partial[threadIdx.x]);
  if (threadIdx.x == 0) atomicAdd(&checksum_total, fabs(sum));
}

// Adds a result to the program's checksum, on the default stream, without waiting for the device.
template <class T>
void add_to_checksum(const DeviceBuffer<T>& values) {
  add_checksum<<<256, 1024>>>(values.data(), values.size());
}

// Waits for the device and returns the checksum of all results added so far.
inline double checksum() {
  double total;
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpyFromSymbol(&total, checksum_total, sizeof total));
  return total;
}

template <class T>
double checksum(const DeviceBuffer<T>& values) {
  add_to_checksum(values);
  return checksum();
}

// Creates the context, times `run` with its allocations and frees, and prints the checksum that
// `run` returns. Returns the exit status.
template <class Run>
int measure(const char* name, Run run) {
  CHECK(cudaFree(0));
  timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  const double sum = run();
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  clock_gettime(CLOCK_MONOTONIC, &end);
  const double seconds = (end.tv_sec - start.tv_sec) + 1e-9 * (end.tv_nsec - start.tv_nsec);
  std::printf("%s checksum %.9g seconds %.6f\n", name, sum, seconds);
  return std::isfinite(sum) && sum != 0 ? 0 : 1;
}
