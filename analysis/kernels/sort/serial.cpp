#include "analysis/kernels/sort/problem.hpp"

namespace meparalel {

void solve(Serial, const Sort& p, lm::Observer* observer) {
  const int n = p.n;
  for (int shift = 0; shift < 32; shift += 8) {
    const lm::ScopedStage stage(observer, "pass", p.pass_work());
    const unsigned* from = shift % 16 == 0 ? p.keys : p.spare;
    unsigned* to = shift % 16 == 0 ? p.spare : p.keys;
    int places[Sort::digits + 1] = {};
    for (int i = 0; i < n; ++i) ++places[(from[i] >> shift) % Sort::digits + 1];
    for (int digit = 1; digit < Sort::digits; ++digit) places[digit] += places[digit - 1];
    for (int i = 0; i < n; ++i) to[places[(from[i] >> shift) % Sort::digits]++] = from[i];
  }
}

}  // namespace meparalel
