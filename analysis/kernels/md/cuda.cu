#include "analysis/harness/block.cuh"
#include "analysis/harness/gpu.hpp"
#include "analysis/kernels/md/problem.hpp"

namespace meparalel {
namespace {

/// Places past the last atom are too far away to exert a force.
__device__ float4 atom_at(const float* x, int n, int i) {
  return i < n ? make_float4(x[i], x[n + i], x[2 * n + i], 0) : make_float4(1e15F, 0, 0, 0);
}

/// Right to one unit in the last place, in one instruction.
__device__ float reciprocal(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

/// A block kicks 32 atoms, one per lane, and its warps share out the partners. One thread per atom
/// would leave most of a large GPU idle.
__global__ void kick_atoms(int n, const float* __restrict__ x, float* __restrict__ v) {
  __shared__ float4 partners[gpu::block_warps][gpu::warp_threads];
  const int lane = threadIdx.x % gpu::warp_threads;
  const int warp = threadIdx.x / gpu::warp_threads;
  const int i = blockIdx.x * gpu::warp_threads + lane;
  const float4 atom = atom_at(x, n, i);
  float ax = 0, ay = 0, az = 0;
  for (int first = 0; first < n; first += gpu::block_threads) {
    partners[warp][lane] = atom_at(x, n, first + threadIdx.x);
    __syncwarp();
#pragma unroll
    for (int j = 0; j < gpu::warp_threads; ++j) {
      const float4 other = partners[warp][j];
      const float dx = atom.x - other.x, dy = atom.y - other.y, dz = atom.z - other.z;
      // The floor keeps an atom's push on itself finite, and it is then multiplied by zero.
      const float inverse2 = reciprocal(fmaxf(dx * dx + dy * dy + dz * dz, 1e-4F));
      const float inverse6 = inverse2 * inverse2 * inverse2;
      const float push = inverse2 * inverse6 * (48 * Md::dt * inverse6 - 24 * Md::dt);
      ax += push * dx;
      ay += push * dy;
      az += push * dz;
    }
    __syncwarp();
  }
  partners[warp][lane] = make_float4(ax, ay, az, 0);
  __syncthreads();
  if (warp > 0 || i >= n) return;
  for (int w = 1; w < gpu::block_warps; ++w) {
    ax += partners[w][lane].x;
    ay += partners[w][lane].y;
    az += partners[w][lane].z;
  }
  v[i] += ax;
  v[n + i] += ay;
  v[2 * n + i] += az;
}

__global__ void drift_atoms(int n, float* __restrict__ x, const float* __restrict__ v) {
  const int k = gpu::thread_index();
  if (k < 3 * n) x[k] += Md::dt * v[k];
}

}  // namespace

void solve(Cuda, const Md& p, lm::Observer* observer) {
  const int n = p.n;
  const gpu::Array<float> x(p.position, 3 * n), v(p.velocity, 3 * n);
  for (int step = 0; step < Md::steps; ++step) {
    {
      const lm::ScopedStage stage(observer, "kick", p.kick_work());
      const int blocks = gpu::blocks_for(n, gpu::warp_threads);
      kick_atoms<<<blocks, gpu::block_threads>>>(n, x.data(), v.data());
    }
    const lm::ScopedStage stage(observer, "drift", p.drift_work());
    drift_atoms<<<gpu::blocks_for(3 * n), gpu::block_threads>>>(n, x.data(), v.data());
  }
  x.download(p.position);
  v.download(p.velocity);
}

}  // namespace meparalel
