#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/spmv/problem.hpp"

namespace meparalel {
namespace {

/// Neighbouring threads share a row, so that their loads coalesce.
constexpr int lanes_per_row = 4;

__global__ void multiply_rows(Spmv p) {
  const int i = gpu::thread_index() / lanes_per_row;
  const int lane = threadIdx.x % lanes_per_row;
  double sum = 0;
  if (i < p.n) {
    const int end = p.starts[i + 1];
    for (int k = p.starts[i] + lane; k < end; k += lanes_per_row) {
      sum += p.values[k] * p.x[p.columns[k]];
    }
  }
  sum = gpu::warp_sum<lanes_per_row>(sum);
  if (i < p.n && lane == 0) p.y[i] = sum;
}

}  // namespace

void solve(Cuda, const Spmv& p, lm::Observer* observer) {
  const gpu::Array<int> starts(p.starts, p.n + 1), columns(p.columns, p.entries());
  const gpu::Array<double> values(p.values, p.entries()), x(p.x, p.n), y(p.n);
  {
    const lm::ScopedStage stage(observer, "multiply", p.work());
    multiply_rows<<<gpu::blocks_for(p.n * lanes_per_row), gpu::block_threads>>>(
        {p.n, starts.data(), columns.data(), values.data(), x.data(), y.data()});
  }
  y.download(p.y);
}

}  // namespace meparalel
