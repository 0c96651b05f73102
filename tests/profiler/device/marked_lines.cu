// Kernels whose lines name the kinds of instruction that they must compile to, and that they must
// not. The tests read them from cubins for each generation of chips.

#include "marked_helper.cuh"

__device__ int place() { return blockIdx.x * blockDim.x + threadIdx.x; }

extern "C" __global__ void strides(const float* from, const float* scale, float* to) {
  const float value = __ldg(from + 8 * place());  // is: global_load; not: indirect_access
  const float factor = scale[blockIdx.y];         // not: global_load, indirect_access
  to[place()] = factor * value + 1;  // is: global_store, fp32_fused; awaits: global_load
}

extern "C" __global__ void gathers(const int* places, const float* from, float* to) {
  const int k = places[place()];        // is: global_load
  const float value = from[3 * k + 1];  // is: indirect_access; not: global_load
  to[place()] = value;                  // is: global_store; awaits: indirect_access
}

extern "C" __global__ void tiles(float* data) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = data[place()];  // is: shared_store
  __syncthreads();
  const float column = tile[threadIdx.x][threadIdx.y];  // is: shared_load
  const float row = tile[threadIdx.y][5];               // is: broadcast; not: shared_load
  data[place()] = column * row;
}

extern "C" __global__ void atomics(const int* keys, int* counts, float* sums, int* tickets) {
  __shared__ int shared[64];
  const int key = keys[place()];
  atomicAdd(&shared[key % 64], key);                             // is: shared_atomic
  atomicAdd(reinterpret_cast<float*>(&shared[key % 32]), 0.5F);  // is: shared_swap
  __syncthreads();
  atomicAdd(&counts[key], shared[threadIdx.x]);         // is: global_atomic
  atomicAdd(&sums[key], 1.5F);                          // is: global_atomic
  tickets[place()] = atomicMax(&counts[key + 1], key);  // is: global_atomic
  sums[place()] = atomicAdd(&sums[key + 1], 2.5F);      // is: global_atomic
}

extern "C" __global__ void arrays(float* data, int count) {
  float own[64];
  for (int k = 0; k < count; ++k) {
    own[k] = data[place() + k];  // is: local_access
  }
  data[place()] = own[threadIdx.x % count];  // is: local_access
}

extern "C" __global__ void __launch_bounds__(1024, 1) spills(float* data, int turns) {
  float own[80];
#pragma unroll
  for (int k = 0; k < 80; ++k) own[k] = data[place() + k];
  for (int turn = 0; turn < turns; ++turn) {
#pragma unroll
    for (int k = 0; k < 80; ++k) {
      own[k] += own[(k + 1) % 80];  // is: spill; not: local_access
    }
  }
  data[place()] = own[0];
}

extern "C" __global__ void literals(float4* data) {
  const float4 v = data[place()];
  const float y = exp(0.1 * v.x + v.y);  // is: fp64, width_conversion; not: fp64_on_data
  data[place()].x = y * v.z + v.w;
}

extern "C" __global__ void sums_of_doubles(double* data) {
  data[place()] += 1;  // is: fp64_on_data
}

extern "C" __global__ void doubles(double* data, float* rounded) {
  rounded[place()] = erf(0.3 * data[place()]);  // is: fp64_on_data, width_conversion; not: fp64
}

extern "C" __global__ void helpers(float* data) {
  data[place()] = widened_square(data[place()]);          // is: width_conversion
  data[place() + 1] = widened_square(data[place() + 7]);  // is: width_conversion
}

extern "C" __global__ void powers(float* data) {
  const float power = pow(data[place()], 2.5);  // takes: all fp64
  data[place()] = power;
}
