#pragma once

#include "analysis/kernels/bfs/problem.hpp"
#include "analysis/kernels/trial.hpp"

namespace meparalel {

/// Each vertex has 1 to 11 edges to random others, which leaves a few out of reach. The reference
/// has no queue: it sweeps all vertices once per level.
class BfsTrial final : public TrialOf<Bfs, int> {
 public:
  BfsTrial(int n, Random random) : TrialOf(n), queue_(n), expected_(n, Bfs::unreached) {
    for (int i = 0; i < n; ++i) {
      for (int left = 1 + random.below(11); left > 0; --left) targets_.push_back(random.below(n));
      starts_.push_back(static_cast<int>(targets_.size()));
    }
    problem_ = {n, starts_.data(), targets_.data(), result_.data(), queue_.data(), 0};
    expected_[0] = 0;
    for (int level = 0, deepest = 0; level <= deepest; ++level) {
      for (int i = 0; i < n; ++i) {
        if (expected_[i] != level) continue;
        problem_.edges_in_reach += starts_[i + 1] - starts_[i];
        for (int k = starts_[i]; k < starts_[i + 1]; ++k) {
          if (expected_[targets_[k]] > level) expected_[targets_[k]] = deepest = level + 1;
        }
      }
    }
  }

  void check() const override { compare("level of vertex", expected_); }

 private:
  std::vector<int> starts_{0};
  std::vector<int> targets_;
  std::vector<int> queue_;
  std::vector<int> expected_;
};

}  // namespace meparalel
