#pragma once

#include "analysis/kernels/nw/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// Two random strands of DNA. Only one table obeys the recurrence in every cell.
class NwTrial final : public TrialOf<Nw, int> {
 public:
  NwTrial(long n, Random random) : TrialOf((n + 1) * (n + 1)), letters_(2 * n) {
    for (char& letter : letters_) letter = "ACGT"[random.below(4)];
    problem_ = {static_cast<int>(n), letters_.data(), letters_.data() + n, result_.data()};
  }

  void check() const override {
    const long width = problem_.n + 1;
    for (long i = 0; i < width; ++i) {
      for (long j = 0; j < width; ++j) {
        const long at = i * width + j;
        const long best = i == 0 || j == 0 ? (i + j) * Nw::gap : best_move(i, j, at, width);
        if (result_[at] != best) wrong_result("score", at, result_[at], best);
      }
    }
  }

 private:
  long best_move(long i, long j, long at, long width) const {
    const bool same = problem_.down[i - 1] == problem_.across[j - 1];
    const long paired = result_[at - width - 1] + (same ? Nw::match : Nw::mismatch);
    const long above = result_[at - width];
    const long gapped = (above > result_[at - 1] ? above : result_[at - 1]) + Nw::gap;
    return paired > gapped ? paired : gapped;
  }

  std::vector<char> letters_;
};

}  // namespace meparalel
