// Programs that try the recorder's corners: `profiler_cases CASE`. None knows of Meparalel.
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExt.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

namespace {

constexpr int side = 4096;
constexpr int words = side * side;
constexpr int block = 256;

__device__ int variable;

__global__ void tally(int* on_device, int* pinned, int* managed, float* data) {
  const unsigned i = blockIdx.x * block + threadIdx.x;
  data[i] += 1;
  if (i == 0) ++*on_device, ++*pinned, ++*managed, ++variable;
}

__global__ void number(unsigned* places) { places[blockIdx.x * block + threadIdx.x] = threadIdx.x; }

/// It leaves places that are out of bounds, so it fails unless `number` runs before it.
__global__ void use_up(unsigned* places, float* data) {
  const unsigned i = blockIdx.x * block + threadIdx.x;
  data[places[i]] = 1;
  places[i] = ~0U;
}

__global__ void transpose(const float* from, float* to) {
  const unsigned i = blockIdx.x * block + threadIdx.x;
  const float value = from[i % side * side + i / side];
  to[i] = 2 * value;
}
constexpr int strided_line = __LINE__ - 3;

__global__ void iterate(float* data, int turns) {
  float x = data[blockIdx.x * block + threadIdx.x];
  for (int k = 0; k < turns; ++k) x = x * 0.5F + 1;
  data[blockIdx.x * block + threadIdx.x] = x;
}

template <class T>
T* zeroed(int count) {
  T* data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

void count_in_all_memories(float* data) {
  int* on_device = zeroed<int>(1);
  int* pinned = nullptr;
  int* managed = nullptr;
  cudaMallocHost(&pinned, sizeof(int));
  cudaMallocManaged(&managed, sizeof(int));
  *pinned = *managed = 0;
  for (int k = 0; k < 5; ++k) tally<<<words / block, block>>>(on_device, pinned, managed, data);
  int counts[2] = {};
  cudaMemcpy(counts, on_device, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(counts + 1, variable, sizeof(int));
  std::printf("%d %d %d %d\n", counts[0], counts[1], *pinned, *managed);
}

template <int which>
__global__ void step(int* count) {
  *count += 1;
}

/// Each of the main thread's kernels makes a pause, while another thread launches without a break.
void count_in_two_threads() {
  int* counts = zeroed<int>(2);
  cudaDeviceSynchronize();
  std::atomic<bool> done = false;
  int launched = 0;
  std::thread other([&] {
    for (; !done; ++launched) step<0><<<1, 1, 0, cudaStreamPerThread>>>(counts);
    cudaDeviceSynchronize();
  });
  for (const auto kernel : {step<1>, step<1>, step<2>, step<2>, step<3>, step<3>}) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    kernel<<<1, 1, 0, cudaStreamPerThread>>>(counts + 1);
  }
  done = true;
  other.join();
  int made[2] = {};
  cudaMemcpy(made, counts, sizeof made, cudaMemcpyDeviceToHost);
  std::printf("%d %d\n", made[0] - launched, made[1]);
}

void replay_graph(float* data, bool calls_host) {
  auto* places = zeroed<unsigned>(words);
  auto* turned = zeroed<float>(words);
  cudaMemset(places, 0xff, words * sizeof(unsigned));
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  number<<<words / block, block, 0, stream>>>(places);
  if (calls_host) cudaLaunchHostFunc(stream, [](void*) { std::putchar('h'); }, nullptr);
  use_up<<<words / block, block, 0, stream>>>(places, data);
  transpose<<<words / block, block, 0, stream>>>(data, turned);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphDestroy(graph);
  for (int k = 0; k < (calls_host ? 3 : 200); ++k) cudaGraphLaunch(executable, stream);
}

/// One grid for three amounts of work, of which the last is the greatest by far.
void run_layers(float* data) {
  for (int turn = 0; turn < 20; ++turn) {
    nvtxRangePushA(("turn " + std::to_string(turn)).c_str());
    for (const int turns : {1, 100, 2000}) iterate<<<words / block, block>>>(data, turns);
    nvtxRangePop();
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string which = argc > 1 ? argv[1] : "";
  // This range opens before CUDA has started.
  if (which == "layers") nvtxRangePushA("set-up");
  auto* data = zeroed<float>(words);
  if (which == "layers") nvtxRangePop();
  const auto work = [&] { iterate<<<words / block, block>>>(data, 100); };
  if (which == "line") std::printf("%d\n", strided_line);
  if (which == "memories") count_in_all_memories(data);
  if (which == "graph" || which == "host_graph") replay_graph(data, which == "host_graph");
  if (which == "threads") count_in_two_threads();
  if (which == "layers") run_layers(data);
  if (which == "crash" || which == "crash_and_abort") {
    work();
    use_up<<<1, block>>>(nullptr, data);
    if (which == "crash") return 0;
    if (cudaDeviceSynchronize() != cudaSuccess) std::abort();
  }
  if (which == "refused") {
    work();
    iterate<<<1, 5000>>>(data, 1);
  }
  if (which == "range") {
    for (int k = 0; k < 30; ++k) {
      if (k == 10) cudaProfilerStart();
      if (k == 17) cudaProfilerStop();
      work();
    }
  }
  while (which == "endless" && cudaDeviceSynchronize() == cudaSuccess) work();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
