// The distance from each query to its nearest reference point, by brute force, in one launch.
//   local_memory: fix the dimension at compile time, so that the query stays in registers.
//   low_occupancy: stage 4 KB of references at a time instead of 128 KB.
#include "benchmarks/advice/programs/common.cuh"

constexpr int queries = 1 << 19, references = 1 << 14;
constexpr int dimensions = 16;
constexpr int max_dimensions = 64;  // the most that the general kernel takes
constexpr int block = 128;
constexpr int large_tile = 2048;  // the largest power of two that fits in shared memory
constexpr int small_tile = 64;    // leaves room for 16 blocks on a multiprocessor

// With `fixed_width` 0, the kernel takes points of any width.
template <int fixed_width>
__global__ void nearest(const float* query_points, const float* reference_points, int any_width,
                        int tile_points, float* distances) {
  extern __shared__ __align__(16) float tile[];
  const int width = fixed_width ? fixed_width : any_width;
  const int q = blockIdx.x * block + threadIdx.x;
  float query[max_dimensions];
  for (int d = 0; d < width; ++d) query[d] = query_points[q * width + d];
  float least = INFINITY;
  for (int first = 0; first < references; first += tile_points) {
    for (int i = threadIdx.x; i < tile_points * width; i += block)
      tile[i] = reference_points[first * width + i];
    __syncthreads();
    for (int r = 0; r < tile_points; ++r) {
      float squared = 0;
      for (int d = 0; d < width; ++d) {
        const float gap = query[d] - tile[r * width + d];  // fault: local_memory
        squared += gap * gap;
      }
      least = fminf(least, squared);
    }
    __syncthreads();
  }
  distances[q] = sqrtf(least);
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"local_memory", "low_occupancy"});
  const auto kernel = mends.has("local_memory") ? nearest<dimensions> : nearest<0>;
  const int tile_points = mends.has("low_occupancy") ? small_tile : large_tile;
  const int tile_bytes = tile_points * dimensions * sizeof(float);
  const std::vector<float> host_references = random_vector(references * dimensions, 1, 0, 1);
  const std::vector<float> host_queries = random_vector(queries * dimensions, 2, 0, 1);
  return measure("knn", [&] {
    DeviceBuffer<float> reference_points(host_references), query_points(host_queries);
    DeviceBuffer<float> distances(queries);
    CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, tile_bytes));
    kernel<<<queries / block, block, tile_bytes>>>(query_points.data(), reference_points.data(),
                                                   dimensions, tile_points, distances.data());
    return checksum(distances);
  });
}
