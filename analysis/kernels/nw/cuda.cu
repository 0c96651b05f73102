#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/nw/problem.hpp"

namespace meparalel {
namespace {

constexpr int nw_tile = gpu::warp_threads;

__global__ void score_gaps(Nw p) {
  const int k = gpu::thread_index();
  if (k <= p.n) p.scores[k] = p.scores[k * (p.n + 1)] = k * Nw::gap;
}

/// One warp fills one tile of an antidiagonal. Each lane has a row, one column behind the last.
__global__ void align_tiles(Nw p, int diagonal, int first_tile_row) {
  __shared__ int tile[nw_tile][nw_tile];
  const int lane = threadIdx.x, width = p.n + 1;
  const int top = (first_tile_row + blockIdx.x) * nw_tile;
  const int side = diagonal * nw_tile - top;
  // Lanes past the table's end repeat its last row or column, and store nothing.
  const int i = min(top + lane + 1, p.n), j = min(side + lane + 1, p.n);
  const int letter = p.down[i - 1], letter_across = p.across[j - 1];
  const int top_edge = p.scores[top * width + j];
  int corner = p.scores[(i - 1) * width + side];
  int left = p.scores[i * width + side];
#pragma unroll
  for (int step = 0; step < 2 * nw_tile - 1; ++step) {
    const int column = step - lane;
    const int from_edge = __shfl_sync(gpu::whole_warp, top_edge, step);
    const int from_lane = __shfl_up_sync(gpu::whole_warp, left, 1);
    const int other = __shfl_sync(gpu::whole_warp, letter_across, column & (nw_tile - 1));
    if (column < 0 || column >= nw_tile) continue;
    const int above = lane == 0 ? from_edge : from_lane;
    const int paired = corner + (letter == other ? Nw::match : Nw::mismatch);
    tile[lane][column] = left = max(paired, max(above, left) + Nw::gap);
    corner = above;
  }
  __syncwarp();
  if (side + lane >= p.n) return;
  for (int row = 0; row < min(nw_tile, p.n - top); ++row) {
    p.scores[(top + row + 1) * width + j] = tile[row][lane];
  }
}

}  // namespace

void solve(Cuda, const Nw& p, lm::Observer* observer) {
  const int n = p.n;
  const gpu::Array<char> down(p.down, n), across(p.across, n);
  const gpu::Array<int> scores((n + 1) * (n + 1));
  const Nw on_gpu{n, down.data(), across.data(), scores.data()};
  {
    const lm::ScopedStage stage(observer, "align", p.work());
    score_gaps<<<gpu::blocks_for(n + 1), gpu::block_threads>>>(on_gpu);
    const int tiles = gpu::blocks_for(n, nw_tile);
    for (int diagonal = 0; diagonal < 2 * tiles - 1; ++diagonal) {
      const int first = max(0, diagonal - tiles + 1);
      const int last = min(diagonal, tiles - 1);
      align_tiles<<<last - first + 1, nw_tile>>>(on_gpu, diagonal, first);
    }
  }
  scores.download(p.scores);
}

}  // namespace meparalel
