#include "analysis/kernels/spmv/problem.hpp"

namespace meparalel {

void solve(Serial, const Spmv& p, lm::Observer* observer) {
  const lm::ScopedStage stage(observer, "multiply", p.work());
  for (int i = 0; i < p.n; ++i) {
    double sum = 0;
    for (int k = p.starts[i]; k < p.starts[i + 1]; ++k) sum += p.values[k] * p.x[p.columns[k]];
    p.y[i] = sum;
  }
}

}  // namespace meparalel
