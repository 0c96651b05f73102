#include "analysis/kernels/pi/problem.hpp"

namespace meparalel {

void solve(OpenAcc, const Pi& p, lm::Observer* observer) {
  const int n = p.n;
  const double width = 1.0 / n;
  const lm::ScopedStage stage(observer, "integrate", p.work());
  double sum = 0;
#pragma acc parallel loop gang worker vector reduction(+ : sum) copy(sum)
  for (int i = 0; i < n; ++i) {
    const double x = (i + 0.5) * width;
    sum += 4 / (1 + x * x);
  }
  *p.value = sum * width;
}

}  // namespace meparalel
