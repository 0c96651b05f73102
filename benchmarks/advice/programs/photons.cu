// Monte Carlo transport: photons scatter until they are absorbed, which takes each a different
// number of steps.
//   divergence: start a thread's next photon at once, and do not wait for the warp's slowest.
#include "benchmarks/advice/programs/common.cuh"

constexpr int threads = 132 * 2048, photons = 64, batches = 60, block = 256;
constexpr float absorption = 0.05f;

struct Photon {
  float depth = 0, cosine = 1;
  unsigned steps = 0;
};

// Returns whether the photon lives on.
__device__ bool scatter(Photon& photon, unsigned id) {
  const unsigned draw = 3 * photon.steps++;
  photon.depth -= photon.cosine * __logf(uniform(id, draw, 1e-6f, 1));  // fault: divergence
  const float turn = uniform(id, draw + 1, -1, 1);                      // fault: divergence
  photon.cosine = 0.8f * photon.cosine + 0.2f * __sinf(3 * turn);       // fault: divergence
  return uniform(id, draw + 2, 0, 1) > absorption;                      // fault: divergence
}

__global__ void transport(float* depths, unsigned batch) {
  const unsigned i = blockIdx.x * block + threadIdx.x, first = (batch * threads + i) * photons;
  float sum = 0;
  for (int n = 0; n < photons; ++n) {
    Photon photon;
    while (scatter(photon, first + n)) continue;  // fault: divergence
    sum += photon.depth;
  }
  depths[i] += sum;
}

__global__ void transport_refilling(float* depths, unsigned batch) {
  const unsigned i = blockIdx.x * block + threadIdx.x, first = (batch * threads + i) * photons;
  float sum = 0;
  Photon photon;
  for (int n = 0; n < photons;) {
    const bool lives = scatter(photon, first + n);
    sum += lives ? 0 : photon.depth;
    n += !lives;
    photon = {lives ? photon.depth : 0, lives ? photon.cosine : 1, lives ? photon.steps : 0};
  }
  depths[i] += sum;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"divergence"});
  return measure("photons", [&] {
    DeviceBuffer<float> depths(threads);
    depths.zero();
    const auto kernel = mends.has("divergence") ? transport_refilling : transport;
    for (int batch = 0; batch < batches; ++batch)
      kernel<<<threads / block, block>>>(depths.data(), batch);
    return checksum(depths);
  });
}
