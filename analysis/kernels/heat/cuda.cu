#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/heat/problem.hpp"

namespace meparalel {
namespace {

constexpr int heat_rows = 4;
constexpr int heat_columns = 256;

__global__ void copy_edges(int n, const double* __restrict__ plate, double* __restrict__ spare) {
  const int k = gpu::thread_index();
  if (k >= n) return;
  const int low = k * n, high = (n - 1) * n + k;
  spare[k] = plate[k];
  spare[high] = plate[high];
  spare[low] = plate[low];
  spare[low + n - 1] = plate[low + n - 1];
}

/// A thread takes several rows of one column, so that it has several loads in flight.
__global__ void relax_plate(int n, const double* __restrict__ from, double* __restrict__ to) {
  const int j = gpu::thread_index();
  const int top = 1 + blockIdx.y * heat_rows;
  if (j < 1 || j >= n - 1) return;
  const auto relaxed = [&](int i) {
    const double* at = from + i * n + j;
    return 0.25 * (at[-n] + at[n] + at[-1] + at[1]);
  };
  if (top + heat_rows >= n) {
    for (int i = top; i < n - 1; ++i) to[i * n + j] = relaxed(i);
    return;
  }
  double values[heat_rows];
#pragma unroll
  for (int r = 0; r < heat_rows; ++r) values[r] = relaxed(top + r);
#pragma unroll
  for (int r = 0; r < heat_rows; ++r) to[(top + r) * n + j] = values[r];
}

}  // namespace

void solve(Cuda, const Heat& p, lm::Observer* observer) {
  const int n = p.n;
  const gpu::Array<double> plate(p.plate, n * n), spare(n * n);
  {
    const lm::ScopedStage stage(observer, "relax", p.work());
    copy_edges<<<gpu::blocks_for(n), gpu::block_threads>>>(n, plate.data(), spare.data());
    const dim3 grid(gpu::blocks_for(n, heat_columns), gpu::blocks_for(n - 2, heat_rows));
    for (int step = 0; step < Heat::steps; step += 2) {
      relax_plate<<<grid, heat_columns>>>(n, plate.data(), spare.data());
      relax_plate<<<grid, heat_columns>>>(n, spare.data(), plate.data());
    }
  }
  plate.download(p.plate);
}

}  // namespace meparalel
