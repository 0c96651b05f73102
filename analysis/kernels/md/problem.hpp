#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// Leapfrog steps of n Lennard-Jones atoms, in reduced units, with all pairs and no walls.
struct Md {
  static constexpr int steps = 2;
  static constexpr float dt = 0.002F;

  int n;
  /// Each holds all x, then all y, then all z.
  float* position;
  float* velocity;

  /// Each pair counts once, though only the serial version makes use of action and reaction.
  lm::Work kick_work() const { return {.bytes = 36.0 * n, .flops = 24.0 * n * (n - 1) / 2}; }
  lm::Work drift_work() const { return {.bytes = 36.0 * n, .flops = 6.0 * n}; }
};

void solve(Serial, const Md& p, lm::Observer* observer);
void solve(OpenMp, const Md& p, lm::Observer* observer);
void solve(OpenMpTarget, const Md& p, lm::Observer* observer);
void solve(OpenAcc, const Md& p, lm::Observer* observer);
void solve(Cuda, const Md& p, lm::Observer* observer);

}  // namespace meparalel
