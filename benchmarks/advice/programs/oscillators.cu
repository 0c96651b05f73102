// Integrates a mixed ensemble of independent nonlinear oscillators by the symplectic Euler method.
//   divergence: order the ensemble by model, so that a warp follows one force law.
//   low_occupancy: launch a thread for each oscillator instead of a fixed grid.
#include "benchmarks/advice/programs/common.cuh"

enum Model { pendulum, duffing, van_der_pol, morse, models };

constexpr int count = 1 << 18;
constexpr int intervals = 20, steps = 4000;  // the state is stored after each interval
constexpr int block = 256;
constexpr int fixed_grid = 48;      // a block for each multiprocessor of a desktop card
constexpr float time_step = 0.01f;  // some 500 steps in a period

struct alignas(16) Oscillator {
  float position, velocity;
  int model, id;
};

__global__ void integrate(Oscillator* ensemble, float* positions) {
  for (int i = blockIdx.x * block + threadIdx.x; i < count; i += gridDim.x * block) {
    const Oscillator own = ensemble[i];
    float x = own.position, v = own.velocity;
    for (int step = 0; step < steps; ++step) {
      float force;
      if (own.model == pendulum) {            // fault: divergence
        force = -sinf(x);                     // fault: divergence
      } else if (own.model == duffing) {      // fault: divergence
        force = -x - x * x * x;               // fault: divergence
      } else if (own.model == van_der_pol) {  // fault: divergence
        force = (1 - x * x) * v - x;          // fault: divergence
      } else {
        const float decay = expf(-x);     // fault: divergence
        force = 2 * decay * (decay - 1);  // fault: divergence
      }
      v += time_step * force;
      x += time_step * v;
    }
    ensemble[i] = {x, v, own.model, own.id};
    positions[own.id] = x;
  }
}

std::vector<Oscillator> by_model(const std::vector<Oscillator>& mixed) {
  int next[models] = {};
  for (const Oscillator& one : mixed)
    for (int later = 1; later < models; ++later) next[later] += one.model < later;
  std::vector<Oscillator> sorted(mixed.size());
  for (const Oscillator& one : mixed) sorted[next[one.model]++] = one;
  return sorted;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"divergence", "low_occupancy"});
  const int grid = mends.has("low_occupancy") ? count / block : fixed_grid;
  std::vector<Oscillator> host(count);
  for (int i = 0; i < count; ++i)  // with too little energy to leave the Morse well
    host[i] = {uniform(1, i, -0.5f, 0.5f), uniform(2, i, -0.5f, 0.5f),
               int(random_bits(3, i) % models), i};
  return measure("oscillators", [&] {
    if (mends.has("divergence")) host = by_model(host);
    DeviceBuffer<Oscillator> ensemble(host);
    DeviceBuffer<float> positions(intervals * count);
    for (int i = 0; i < intervals; ++i)
      integrate<<<grid, block>>>(ensemble.data(), positions.data() + i * count);
    return checksum(positions);
  });
}
