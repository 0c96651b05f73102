#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/bfs/problem.hpp"

namespace meparalel {
namespace {

constexpr int lanes_per_vertex = 4;

__global__ void start_search(Bfs p, int* tail) {
  const int i = gpu::thread_index();
  if (i < p.n) p.levels[i] = i == 0 ? 0 : Bfs::unreached;
  if (i > 0) return;
  p.queue[0] = 0;
  *tail = 1;
}

/// Visits the queue from `head` up to `end`, and appends the vertices that it is first to reach.
__global__ void expand_frontier(Bfs p, int head, int end, int level, int* tail) {
  const int place = head + gpu::thread_index() / lanes_per_vertex;
  if (place >= end) return;
  const int from = p.queue[place];
  const int last = p.starts[from + 1];
  for (int k = p.starts[from] + threadIdx.x % lanes_per_vertex; k < last; k += lanes_per_vertex) {
    const int to = p.targets[k];
    if (p.levels[to] != Bfs::unreached) continue;
    if (atomicCAS(&p.levels[to], Bfs::unreached, level) != Bfs::unreached) continue;
    p.queue[atomicAdd(tail, 1)] = to;
  }
}

}  // namespace

void solve(Cuda, const Bfs& p, lm::Observer* observer) {
  const int n = p.n;
  const gpu::Array<int> starts(p.starts, n + 1), targets(p.targets, p.starts[n]);
  const gpu::Array<int> levels(n), queue(n), tail(1);
  const Bfs on_gpu{n, starts.data(), targets.data(), levels.data(), queue.data()};
  {
    const lm::ScopedStage stage(observer, "search", p.work());
    start_search<<<gpu::blocks_for(n), gpu::block_threads>>>(on_gpu, tail.data());
    for (int head = 0, end = 1, level = 1; head < end; ++level) {
      const int blocks = gpu::blocks_for((end - head) * lanes_per_vertex);
      expand_frontier<<<blocks, gpu::block_threads>>>(on_gpu, head, end, level, tail.data());
      head = end;
      tail.download(&end);
    }
  }
  levels.download(p.levels);
}

}  // namespace meparalel
