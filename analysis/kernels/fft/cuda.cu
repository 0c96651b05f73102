#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/fft/problem.hpp"

namespace meparalel {
namespace {

/// A block takes one signal through Stockham's five steps, each thread with one butterfly.
__global__ void transform_signals(const Complex* __restrict__ signals, Complex* spectra) {
  // A spare point in each 16 spreads the first steps' stores over the banks.
  __shared__ Complex exchange[Fft::points + Fft::points / 16];
  const auto point = [&](int at) -> Complex& { return exchange[at + at / 16]; };
  const int t = threadIdx.x;
  const int first = blockIdx.x * Fft::points + t;
  Complex v[4];
#pragma unroll
  for (int r = 0; r < 4; ++r) v[r] = signals[first + r * Fft::quarter];
  butterfly(v[0], v[1], v[2], v[3]);
#pragma unroll
  for (int span = 4; span < Fft::points; span *= 4) {
    const int last_span = span / 4;
#pragma unroll
    for (int r = 0; r < 4; ++r) point(t / last_span * span + t % last_span + r * last_span) = v[r];
    __syncthreads();
    Complex turn;
    sincospif(-0.5F * (t % span) / span, &turn.im, &turn.re);
    v[0] = point(t);
    v[1] = point(t + Fft::quarter) * turn;
    v[2] = point(t + 2 * Fft::quarter) * (turn * turn);
    v[3] = point(t + 3 * Fft::quarter) * (turn * turn * turn);
    butterfly(v[0], v[1], v[2], v[3]);
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < 4; ++r) spectra[first + r * Fft::quarter] = v[r];
}

}  // namespace

void solve(Cuda, const Fft& p, lm::Observer* observer) {
  const gpu::Array<Complex> signals(p.signals, p.n * Fft::points), spectra(p.n * Fft::points);
  {
    const lm::ScopedStage stage(observer, "transform", p.work());
    transform_signals<<<p.n, Fft::quarter>>>(signals.data(), spectra.data());
  }
  spectra.download(p.spectra);
}

}  // namespace meparalel
