#include "analysis/kernels/scan/problem.hpp"

namespace meparalel {

void solve(Serial, const Scan& p, lm::Observer* observer) {
  const int n = p.n;
  const lm::ScopedStage stage(observer, "scan", p.work());
  unsigned sum = 0;
  for (int i = 0; i < n; ++i) {
    const unsigned value = p.values[i];
    p.sums[i] = sum;
    sum += value;
  }
}

}  // namespace meparalel
