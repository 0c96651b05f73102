#pragma once

#include "analysis/kernels/versions.hpp"

namespace meparalel {

/// c = a b, for n by n matrices stored by rows.
struct Matmul {
  int n;
  const float* a;
  const float* b;
  float* c;

  lm::Work work() const { return {.bytes = 12.0 * n * n, .flops = 2.0 * n * n * n}; }
};

void solve(Serial, const Matmul& p, lm::Observer* observer);
void solve(OpenMp, const Matmul& p, lm::Observer* observer);
void solve(OpenMpTarget, const Matmul& p, lm::Observer* observer);
void solve(OpenAcc, const Matmul& p, lm::Observer* observer);
void solve(Cuda, const Matmul& p, lm::Observer* observer);
void solve(OpenBlas, const Matmul& p, lm::Observer* observer);
void solve(CuBlas, const Matmul& p, lm::Observer* observer);

/// These open the library, or throw. The first gives the name of the kernels that OpenBLAS chose.
const char* load(OpenBlas);
void load(CuBlas);

}  // namespace meparalel
