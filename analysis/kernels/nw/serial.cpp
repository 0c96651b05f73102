#include "analysis/kernels/nw/problem.hpp"

namespace meparalel {

VECTOR_CLONES
void solve(Serial, const Nw& p, lm::Observer* observer) {
  const long n = p.n;
  const char* across = p.across;
  const auto max = [](int a, int b) { return a > b ? a : b; };
  const lm::ScopedStage stage(observer, "align", p.work());
  for (long j = 0; j <= n; ++j) p.scores[j] = j * Nw::gap;
  for (long i = 1; i <= n; ++i) {
    const char letter = p.down[i - 1];
    const int* above = p.scores + (i - 1) * (n + 1);
    int* row = p.scores + i * (n + 1);
    // What depends only on the row above vectorises; the gaps along the row do not.
    for (long j = 1; j <= n; ++j) {
      const int paired = above[j - 1] + (letter == across[j - 1] ? Nw::match : Nw::mismatch);
      row[j] = max(paired, above[j] + Nw::gap);
    }
    int left = row[0] = i * Nw::gap;
    for (long j = 1; j <= n; ++j) row[j] = left = max(row[j], left + Nw::gap);
  }
}

}  // namespace meparalel
