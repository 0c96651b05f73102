#include "analysis/kernels/md/problem.hpp"

namespace meparalel {

VECTOR_CLONES
void solve(Serial, const Md& p, lm::Observer* observer) {
  const int n = p.n;
  float* x = p.position;
  float* v = p.velocity;
  for (int step = 0; step < Md::steps; ++step) {
    {
      const lm::ScopedStage stage(observer, "kick", p.kick_work());
      for (int i = 0; i < n; ++i) {
        const float xi = x[i], yi = x[n + i], zi = x[2 * n + i];
        float ax = 0, ay = 0, az = 0;
// The stores to v overlap neither each other nor x.
#pragma GCC ivdep
        for (int j = 0; j < i; ++j) {
          const float dx = xi - x[j], dy = yi - x[n + j], dz = zi - x[2 * n + j];
          const float inverse2 = 1 / (dx * dx + dy * dy + dz * dz);
          const float inverse6 = inverse2 * inverse2 * inverse2;
          const float push = inverse2 * inverse6 * (48 * Md::dt * inverse6 - 24 * Md::dt);
          ax += push * dx;
          ay += push * dy;
          az += push * dz;
          v[j] -= push * dx;
          v[n + j] -= push * dy;
          v[2 * n + j] -= push * dz;
        }
        v[i] += ax;
        v[n + i] += ay;
        v[2 * n + i] += az;
      }
    }
    const lm::ScopedStage stage(observer, "drift", p.drift_work());
    for (int k = 0; k < 3 * n; ++k) x[k] += Md::dt * v[k];
  }
}

}  // namespace meparalel
