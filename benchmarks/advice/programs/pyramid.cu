// Texture features of video frames at three resolutions: the energy of the grey-level histogram
// around every pixel, and the local mode, by mean shift, around the brightest pixels.
//   local_memory: keep the histogram in the bytes of one 64-bit word.
//   divergence: gather a block's bright pixels, so that neighbouring threads work on them.
#include "benchmarks/advice/programs/common.cuh"

constexpr int finest = 4096, scales = 3, frames = 80;
constexpr int levels = 8, radius = 2;  // a 5 x 5 window, so a count fits in a byte
constexpr int block = 256;
constexpr int sweeps = 16;  // of a block over the image, to gather about a pixel for each thread
constexpr int shifts = 40;  // mean shift converges slowly
constexpr float bright = 15.f / 16;  // one pixel in 16
constexpr float sharpness = -12.5f;  // -1 / (2 sigma^2) for a sigma of 0.2

struct Image {
  const float* values;
  int side;  // a power of two; the image wraps around
  __device__ float beside(int i, int dx, int dy) const {
    return values[(i + dy * side + dx) & (side * side - 1)];
  }
};

template <bool packed>
__global__ void texture_energy(Image image, float* features) {
  const int i = blockIdx.x * block + threadIdx.x;
  int counts[levels] = {};
  unsigned long long bytes = 0;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      const int level = min(int(image.beside(i, dx, dy) * levels), levels - 1);
      if constexpr (packed)
        bytes += 1ull << 8 * level;
      else
        ++counts[level];  // fault: local_memory
    }
  }
  int energy = 0;
  for (int level = 0; level < levels; ++level) {
    const int count = packed ? bytes >> 8 * level & 255 : counts[level];  // fault: local_memory
    energy += count * count;
  }
  features[i] = 0.01f * energy;  // about 1, like a mode
}

__device__ void add_mode(Image image, int i, float* features) {
  float window[9];
  for (int k = 0; k < 9; ++k) window[k] = image.beside(i, k % 3 - 1, k / 3 - 1);
  float mode = window[4];
  for (int shift = 0; shift < shifts; ++shift) {  // fault: divergence
    float moment = 0, mass = 0;
    for (int k = 0; k < 9; ++k) {
      const float gap = window[k] - mode;                  // fault: divergence
      const float weight = __expf(sharpness * gap * gap);  // fault: divergence
      moment += weight * gap;                              // fault: divergence
      mass += weight;                                      // fault: divergence
    }
    mode += __fdividef(moment, mass);  // fault: divergence
  }
  features[i] += 4 * mode;  // highlights are rare, so they weigh more
}

template <bool gathered>
__global__ void highlight_modes(Image image, float* features) {
  if constexpr (gathered) {
    __shared__ int list[block * sweeps], listed;
    if (threadIdx.x == 0) listed = 0;
    __syncthreads();
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      const int i = (blockIdx.x * sweeps + sweep) * block + threadIdx.x;
      if (image.values[i] > bright) list[atomicAdd(&listed, 1)] = i;
    }
    __syncthreads();
    for (int k = threadIdx.x; k < listed; k += block) add_mode(image, list[k], features);
  } else {
    const int i = blockIdx.x * block + threadIdx.x;
    if (image.values[i] > bright) add_mode(image, i, features);  // fault: divergence
  }
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"local_memory", "divergence"});
  const auto energy = mends.has("local_memory") ? texture_energy<true> : texture_energy<false>;
  const auto modes = mends.has("divergence") ? highlight_modes<true> : highlight_modes<false>;
  return measure("pyramid", [&] {
    constexpr int pixels = finest * finest / 16 * (16 + 4 + 1);  // the scales, end to end
    DeviceBuffer<float> pyramid(pixels), features(pixels);
    for (int frame = 0; frame < frames; ++frame) {
      randomise(pyramid, frame + 1, 0, 1);
      for (int scale = 0, first = 0; scale < scales; ++scale) {
        const int side = finest >> scale;
        const Image image{pyramid.data() + first, side};
        energy<<<side * side / block, block>>>(image, features.data() + first);
        modes<<<side * side / block / (mends.has("divergence") ? sweeps : 1), block>>>(
            image, features.data() + first);
        first += side * side;
      }
      add_to_checksum(features);
    }
    return checksum();
  });
}
