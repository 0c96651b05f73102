// Jacobi sweeps for Poisson's equation, with the residual read back after each.
//   idle_gaps: look at the residual after every fiftieth sweep only.
#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 2048, sweeps = 5000, block = 256;

__global__ void sweep(const float* __restrict__ now, float* __restrict__ next, int* last_moved,
                      int number) {
  const int x = blockIdx.x * block + threadIdx.x, y = blockIdx.y, i = y * side + x;
  const bool inside = x > 0 && x < side - 1 && y > 0 && y < side - 1;
  const float own = now[i];
  const float value =
      inside ? 0.25f * (now[i - 1] + now[i + 1] + now[i - side] + now[i + side]) : own;
  next[i] = value;
  if (x == side / 2 && value != own) *last_moved = number;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"idle_gaps"});
  return measure("jacobi", [&] {
    DeviceBuffer<float> even(side * side), odd(side * side);
    DeviceBuffer<int> last_moved(1);
    randomise(even, 1, -1, 1);
    const int period = mends.has("idle_gaps") ? 50 : 1;
    float *now = even.data(), *next = odd.data();
    for (int number = 1; number <= sweeps; ++number) {
      sweep<<<dim3(side / block, side), block>>>(now, next, last_moved.data(), number);
      std::swap(now, next);
      if (number % period) continue;
      int moved;
      last_moved.download(&moved);
      if (moved != number) break;
    }
    return checksum(even);
  });
}
