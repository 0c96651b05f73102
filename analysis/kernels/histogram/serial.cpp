#include "analysis/kernels/histogram/problem.hpp"

namespace meparalel {

void solve(Serial, const Histogram& p, lm::Observer* observer) {
  const lm::ScopedStage stage(observer, "count", p.work());
  // With four tables, equal neighbours do not wait for each other's store.
  unsigned tables[4][Histogram::bins] = {};
  int i = 0;
  for (; i + 4 <= p.n; i += 4) {
    for (int k = 0; k < 4; ++k) ++tables[k][p.values[i + k]];
  }
  for (; i < p.n; ++i) ++tables[0][p.values[i]];
  for (int bin = 0; bin < Histogram::bins; ++bin) {
    p.counts[bin] = tables[0][bin] + tables[1][bin] + tables[2][bin] + tables[3][bin];
  }
}

}  // namespace meparalel
