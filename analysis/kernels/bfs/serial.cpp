#include "analysis/kernels/bfs/problem.hpp"

namespace meparalel {

void solve(Serial, const Bfs& p, lm::Observer* observer) {
  const int n = p.n;
  const lm::ScopedStage stage(observer, "search", p.work());
  for (int i = 0; i < n; ++i) p.levels[i] = i == 0 ? 0 : Bfs::unreached;
  p.queue[0] = 0;
  for (int head = 0, tail = 1; head < tail; ++head) {
    const int from = p.queue[head];
    const int level = p.levels[from] + 1;
    const int end = p.starts[from + 1];
    for (int k = p.starts[from]; k < end; ++k) {
      const int to = p.targets[k];
      if (p.levels[to] != Bfs::unreached) continue;
      p.levels[to] = level;
      p.queue[tail++] = to;
    }
  }
}

}  // namespace meparalel
