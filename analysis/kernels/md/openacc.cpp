#include "analysis/kernels/md/problem.hpp"

namespace meparalel {

void solve(OpenAcc, const Md& p, lm::Observer* observer) {
  const int n = p.n;
  float* x = p.position;
  float* v = p.velocity;
#pragma acc data copy(x[ : 3 * n], v[ : 3 * n])
  for (int step = 0; step < Md::steps; ++step) {
    {
      const lm::ScopedStage stage(observer, "kick", p.kick_work());
      // Each pair is visited from both ends, so that an atom is written by one thread.
#pragma acc parallel loop gang worker present(x[ : 3 * n], v[ : 3 * n])
      for (int i = 0; i < n; ++i) {
        const float xi = x[i], yi = x[n + i], zi = x[2 * n + i];
        float ax = 0, ay = 0, az = 0;
#pragma acc loop vector reduction(+ : ax, ay, az)
        for (int j = 0; j < n; ++j) {
          const float dx = xi - x[j], dy = yi - x[n + j], dz = zi - x[2 * n + j];
          const float inverse2 = 1 / (dx * dx + dy * dy + dz * dz + (j == i ? 1.0F : 0.0F));
          const float inverse6 = inverse2 * inverse2 * inverse2;
          const float push = inverse2 * inverse6 * (48 * Md::dt * inverse6 - 24 * Md::dt);
          ax += push * dx;
          ay += push * dy;
          az += push * dz;
        }
        v[i] += ax;
        v[n + i] += ay;
        v[2 * n + i] += az;
      }
    }
    const lm::ScopedStage stage(observer, "drift", p.drift_work());
#pragma acc parallel loop gang worker vector present(x[ : 3 * n], v[ : 3 * n])
    for (int k = 0; k < 3 * n; ++k) x[k] += Md::dt * v[k];
  }
}

}  // namespace meparalel
