// A decimating low-pass filter over chunks of a radio signal. A pinned buffer stands in for the
// receiver: each chunk is a window of it at a new offset, so no two chunks are the same.
//   bank_conflicts: pad the shared tile by one word in every 32.
//   serial_copies: alternate between two streams, so that a copy overlaps with a kernel.
#include "benchmarks/advice/programs/common.cuh"

constexpr int decimation = 32;
constexpr int taps = 2048;        // 64 periods of the output rate, for a sharp edge
constexpr int outputs = 1 << 17;  // from each chunk, of 16 MB
constexpr int chunk_samples = outputs * decimation + taps;
constexpr int chunks = 400;
constexpr int advance = 4096;  // from one window to the next
constexpr int block = 128;     // keeps the tile at 24 KB
constexpr int tile_samples = block * decimation + taps;

__constant__ float response[taps];

template <int padding>
__global__ void decimate(const float* signal, float* filtered) {
  constexpr int pitch = decimation + padding;
  __shared__ float tile[tile_samples / decimation * pitch];
  signal += blockIdx.x * block * decimation;
#pragma unroll 8
  for (unsigned i = threadIdx.x; i < tile_samples; i += block)
    tile[i / decimation * pitch + i % decimation] = signal[i];
  __syncthreads();
  float sum = 0;
  for (int period = 0; period < taps / decimation; ++period) {
    for (int phase = 0; phase < decimation; ++phase) {
      const float sample = tile[(threadIdx.x + period) * pitch + phase];  // fault: bank_conflicts
      sum += response[period * decimation + phase] * sample;
    }
  }
  filtered[blockIdx.x * block + threadIdx.x] = sum;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"bank_conflicts", "serial_copies"});
  const auto kernel = mends.has("bank_conflicts") ? decimate<1> : decimate<0>;
  const int lanes = mends.has("serial_copies") ? 2 : 1;
  std::vector<float> receiver = random_vector(chunk_samples + chunks * advance, 1, -1, 1);
  std::vector<float> sinc(taps);
  for (int k = 0; k < taps; ++k) {
    const double angle = M_PI * (k - 0.5 * (taps - 1)) / decimation;
    const double hann = 0.5 - 0.5 * std::cos(2 * M_PI * k / (taps - 1));
    sinc[k] = hann * std::sin(angle) / angle / decimation;
  }
  return measure("fir", [&] {
    const Pin pin(receiver);
    DeviceBuffer<float> staged(lanes * chunk_samples), filtered(chunks * outputs);
    CHECK(cudaMemcpyToSymbol(response, sinc.data(), sizeof response));
    std::vector<cudaStream_t> streams(lanes);
    for (cudaStream_t& stream : streams) CHECK(cudaStreamCreate(&stream));
    for (int c = 0; c < chunks; ++c) {
      const cudaStream_t stream = streams[c % lanes];
      float* signal = staged.data() + c % lanes * chunk_samples;
      CHECK(cudaMemcpyAsync(signal, &receiver[c * advance], chunk_samples * sizeof(float),
                            cudaMemcpyHostToDevice, stream));
      kernel<<<outputs / block, block, 0, stream>>>(signal, filtered.data() + c * outputs);
    }
    CHECK(cudaDeviceSynchronize());
    for (cudaStream_t stream : streams) CHECK(cudaStreamDestroy(stream));
    return checksum(filtered);
  });
}
