// A video encoder's rate search: the 32 x 32 cosine transform of every tile of a frame, and the
// error that quantising leaves in it, for a sweep of quantiser steps.
//   bank_conflicts: pad the rows of the shared tiles by one word.
#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 4096, tile = 32, tiles = side / tile;
constexpr int warps = 8, per_thread = tile / warps;
constexpr int quantisers = 600;

// Transforms the rows of `from` and stores them as the columns of `to`, so that two passes make the
// two-dimensional transform. A lane takes a row.
template <int pitch>
__device__ void transform_rows(const float (*basis)[tile], const float (*from)[pitch],
                               float (*to)[pitch]) {
  float sums[per_thread] = {};
  for (int k = 0; k < tile; ++k) {
    const float value = from[threadIdx.x][k];  // fault: bank_conflicts
    for (int j = 0; j < per_thread; ++j) sums[j] += basis[threadIdx.y + j * warps][k] * value;
  }
  for (int j = 0; j < per_thread; ++j) to[threadIdx.y + j * warps][threadIdx.x] = sums[j];
  __syncthreads();
}

template <int pitch>
__global__ void quantise(const float* frame, const float* cosines, float step, float* errors) {
  __shared__ float basis[tile][tile], values[tile][pitch], halfway[tile][pitch];
  frame += blockIdx.y * tile * side + blockIdx.x * tile;
  for (int j = 0; j < per_thread; ++j) {
    const int row = threadIdx.y + j * warps;
    basis[row][threadIdx.x] = cosines[row * tile + threadIdx.x];
    values[row][threadIdx.x] = frame[row * side + threadIdx.x];
  }
  __syncthreads();
  transform_rows<pitch>(basis, values, halfway);
  transform_rows<pitch>(basis, halfway, values);
  float error = 0;
  for (int j = 0; j < per_thread; ++j) {
    const float coefficient = values[threadIdx.y + j * warps][threadIdx.x];
    const float lost = coefficient - step * rintf(__fdividef(coefficient, step));
    error += lost * lost;
  }
  error = warp_sum(error);
  if (threadIdx.x == 0) errors[(blockIdx.y * tiles + blockIdx.x) * warps + threadIdx.y] = error;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"bank_conflicts"});
  const auto kernel = mends.has("bank_conflicts") ? quantise<tile + 1> : quantise<tile>;
  std::vector<float> host_cosines(tile * tile);
  for (int u = 0; u < tile; ++u)
    for (int k = 0; k < tile; ++k)
      host_cosines[u * tile + k] =
          std::sqrt((u ? 2. : 1.) / tile) * std::cos(M_PI * u * (k + 0.5) / tile);
  return measure("dct", [&] {
    constexpr int parts = tiles * tiles * warps;  // of the error, for one quantiser
    DeviceBuffer<float> frame(side * side), cosines(host_cosines), errors(quantisers * parts);
    randomise(frame, 1, -128, 128);
    for (int q = 0; q < quantisers; ++q)
      kernel<<<dim3(tiles, tiles), dim3(tile, warps)>>>(frame.data(), cosines.data(), 1 + 0.5f * q,
                                                        errors.data() + q * parts);
    return checksum(errors);
  });
}
