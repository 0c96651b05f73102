// Lloyd's k-means on a million points drawn from overlapping blobs.
//   strided_access: assign points from a feature-major copy.
//   contended_atomics: add up each block's points in shared memory first.
#include "benchmarks/advice/programs/common.cuh"

constexpr int points = 1 << 20;  // 128 MB, more than L2 holds
constexpr int features = 32;     // the last is always 1, so its sum counts a cluster's points
constexpr int clusters = 8, table = clusters * features;
constexpr int block = table;  // one thread for each entry of the table of centres
constexpr int iterations = 200;

__global__ void make_points(float* by_point, float* by_feature, float* centres) {
  const int point = blockIdx.x * block + threadIdx.x, blob = random_bits(1, point) % clusters;
  for (int f = 0; f < features; ++f) {
    const int at = point * features + f;
    const float value = uniform(2, blob * features + f, 0, 1) + uniform(3, at, -1, 1);
    by_point[at] = f == features - 1 ? 1 : value;
    if (by_feature) by_feature[f * points + point] = by_point[at];
  }
  if (point < table) centres[point] = uniform(2, point, 0.25f, 0.75f);  // a rough first guess
}

template <bool feature_major>
__global__ void assign(const float* data, const float* centres, int* labels) {
  __shared__ float centre[table];
  centre[threadIdx.x] = centres[threadIdx.x];
  __syncthreads();
  const int point = blockIdx.x * block + threadIdx.x;
  float distance[clusters] = {};
#pragma unroll 8
  for (int f = 0; f < features; ++f) {
    const int at = feature_major ? f * points + point : point * features + f;
    const float value = data[at];  // fault: strided_access
    for (int c = 0; c < clusters; ++c) {
      const float gap = value - centre[c * features + f];
      distance[c] += gap * gap;
    }
  }
  int best = 0;
  float least = distance[0];
  for (int c = 1; c < clusters; ++c)
    if (distance[c] < least) least = distance[c], best = c;
  labels[point] = best;
}

// A warp takes a point, and a lane a feature.
template <bool privatised>
__global__ void accumulate(const float* data, const int* labels, float* sums) {
  constexpr int warps = block / 32;
  __shared__ float partial[warps][table];
  const int warp = threadIdx.x / 32, f = threadIdx.x % 32;
  if constexpr (privatised)
    for (int c = 0; c < clusters; ++c) partial[warp][c * features + f] = 0;
#pragma unroll 4
  for (int point = blockIdx.x * warps + warp; point < points; point += gridDim.x * warps) {
    const int entry = labels[point] * features + f;
    const float value = data[point * features + f];
    if constexpr (privatised)
      partial[warp][entry] += value;
    else
      atomicAdd(&sums[entry], value);  // fault: contended_atomics
  }
  if constexpr (privatised) {
    __syncthreads();
    float sum = 0;
    for (int w = 0; w < warps; ++w) sum += partial[w][threadIdx.x];
    atomicAdd(&sums[threadIdx.x], sum);
  }
}

__global__ void recentre(float* sums, float* centres) {
  const float count = sums[threadIdx.x / features * features + features - 1];
  if (count > 0) centres[threadIdx.x] = sums[threadIdx.x] / count;
  __syncthreads();
  sums[threadIdx.x] = 0;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"strided_access", "contended_atomics"});
  const bool feature_major = mends.has("strided_access");
  const auto add_up = mends.has("contended_atomics") ? accumulate<true> : accumulate<false>;
  return measure("kmeans", [&] {
    DeviceBuffer<float> data(points * features), copy(feature_major ? data.size() : 0);
    DeviceBuffer<float> centres(table), sums(table);
    DeviceBuffer<int> labels(points);
    sums.zero();
    make_points<<<points / block, block>>>(data.data(), copy.data(), centres.data());
    for (int i = 0; i < iterations; ++i) {
      if (feature_major)
        assign<true><<<points / block, block>>>(copy.data(), centres.data(), labels.data());
      else
        assign<false><<<points / block, block>>>(data.data(), centres.data(), labels.data());
      add_up<<<1024, block>>>(data.data(), labels.data(), sums.data());  // one full wave
      recentre<<<1, block>>>(sums.data(), centres.data());
    }
    std::vector<float> result(table);
    centres.download(result.data());
    double sum = 0;
    for (int i = 0; i < table; ++i) sum += (1 + i % 7) * result[i] * result[i];
    return sum;
  });
}
