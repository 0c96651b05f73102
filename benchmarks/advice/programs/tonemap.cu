// Tone-maps a pinned film frame by frame: copy in, compute, copy out.
//   serial_copies: give the frames to three streams in turn.
//   needless_copies: keep the film on the device, and fetch only the last grade.
#include "benchmarks/advice/programs/common.cuh"

constexpr int pixels = 1 << 21, frames = 24, grades = 12, lanes = 3, curves = 60, block = 256;

__global__ void grade(float* frame) {
  const int i = blockIdx.x * block + threadIdx.x;
  float value = frame[i];
  for (int k = 0; k < curves; ++k) value += 1e-3f * sinf(6 * value);
  frame[i] = value;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"serial_copies", "needless_copies"});
  const bool resident = mends.has("needless_copies");
  std::vector<float> film = random_vector(frames * pixels, 1, 0, 1), graded(film.size());
  return measure("tonemap", [&] {
    const Pin pin_film(film), pin_graded(graded);
    DeviceBuffer<float> held(lanes * pixels);
    DeviceBuffer<float> kept(resident ? film.size() : 0);
    if (resident) kept.upload(film.data());
    cudaStream_t streams[lanes];
    for (auto& stream : streams) CHECK(cudaStreamCreate(&stream));
    const size_t bytes = pixels * sizeof(float);
    for (int turn = 0; turn < frames * grades; ++turn) {
      const cudaStream_t stream = streams[mends.has("serial_copies") ? turn % lanes : 0];
      float* there = held.data() + turn % lanes * pixels;
      const int start = turn % frames * pixels;
      CHECK(cudaMemcpyAsync(there, (resident ? kept.data() : film.data()) + start, bytes,
                            cudaMemcpyDefault, stream));
      grade<<<pixels / block, block, 0, stream>>>(there);
      if (resident && turn < frames * (grades - 1)) continue;
      CHECK(cudaMemcpyAsync(&graded[start], there, bytes, cudaMemcpyDeviceToHost, stream));
    }
    return checksum(held);
  });
}
