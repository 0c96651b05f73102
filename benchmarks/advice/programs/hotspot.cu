// The temperature of a chip above ambient, from its power map, by an explicit five-point stencil.
// It has no fault: the power map comes from pageable memory, but only once.
//   pageable_copies: pin the power map, which gains nothing.
#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 4096;
constexpr int quads = side / 4;  // in a row; a thread takes four cells, for 16-byte accesses
constexpr int steps = 3500;
constexpr int block_x = 64, block_y = 4;
constexpr float conduction = 0.2f;  // stable up to 0.25
constexpr float cooling = 0.001f;   // to the heat sink, in each step

__device__ float advance(float own, float neighbours, float power) {
  return own + conduction * (neighbours - 4 * own) - cooling * own + power;
}

// The edges are insulated.
__global__ void conduct(const float4* __restrict__ now, const float4* __restrict__ power,
                        float4* __restrict__ next) {
  const int x = blockIdx.x * block_x + threadIdx.x, y = blockIdx.y * block_y + threadIdx.y;
  const int i = y * quads + x;
  const float4 own = now[i], heat = power[i];
  const float4 north = now[y > 0 ? i - quads : i], south = now[y < side - 1 ? i + quads : i];
  float west = __shfl_up_sync(~0u, own.w, 1), east = __shfl_down_sync(~0u, own.x, 1);
  if (threadIdx.x % 32 == 0) west = x > 0 ? now[i - 1].w : own.x;
  if (threadIdx.x % 32 == 31) east = x < quads - 1 ? now[i + 1].x : own.w;
  next[i] = {advance(own.x, north.x + south.x + west + own.y, heat.x),
             advance(own.y, north.y + south.y + own.x + own.z, heat.y),
             advance(own.z, north.z + south.z + own.y + own.w, heat.z),
             advance(own.w, north.w + south.w + own.z + east, heat.w)};
}

float4* in_fours(DeviceBuffer<float>& values) { return reinterpret_cast<float4*>(values.data()); }

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"pageable_copies"});
  // Net of the coolant's draw, so that the mean does not hide the pattern from the checksum.
  std::vector<float> host_power = random_vector(side * side, 1, -1, 1);
  return measure("hotspot", [&] {
    const Pin pin(host_power, mends.has("pageable_copies"));
    DeviceBuffer<float> power(host_power), even(side * side), odd(side * side);
    randomise(even, 2, 0, 10);
    const dim3 grid(quads / block_x, side / block_y), block(block_x, block_y);
    for (int step = 0; step < steps; step += 2) {
      conduct<<<grid, block>>>(in_fours(even), in_fours(power), in_fours(odd));
      conduct<<<grid, block>>>(in_fours(odd), in_fours(power), in_fours(even));
    }
    return checksum(even);
  });
}
