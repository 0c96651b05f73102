#include "analysis/kernels/reduction/problem.hpp"

namespace meparalel {

VECTOR_CLONES
void solve(Serial, const Reduction& p, lm::Observer* observer) {
  const lm::ScopedStage stage(observer, "sum", p.work());
  double sum = 0;
  for (int i = 0; i < p.n; ++i) sum += p.values[i];
  *p.sum = sum;
}

}  // namespace meparalel
