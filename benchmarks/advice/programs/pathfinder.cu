// The cheapest paths down a grid of tolls, moving at most one column a row, by dynamic
// programming. The search is repeated for many sets of entry costs.
//   tiny_launches: capture a search's launches in a CUDA graph and replay it.
#include "benchmarks/advice/programs/common.cuh"

constexpr int columns = 1 << 15;
constexpr int rows = 250;      // even, so that a search ends in the buffer where it began
constexpr int searches = 230;  // 57,500 rows in all
constexpr int block = 256;

__global__ void descend(const float* tolls, const float* above, float* below) {
  const int x = blockIdx.x * block + threadIdx.x;
  const float left = above[max(x - 1, 0)], right = above[min(x + 1, columns - 1)];
  below[x] = tolls[x] + fminf(above[x], fminf(left, right));
}

void search(const float* tolls, float* costs, float* spare, cudaStream_t stream) {
  for (int row = 0; row < rows; row += 2) {
    descend<<<columns / block, block, 0, stream>>>(tolls + row * columns, costs, spare);
    descend<<<columns / block, block, 0, stream>>>(tolls + (row + 1) * columns, spare, costs);
  }
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"tiny_launches"});
  return measure("pathfinder", [&] {
    DeviceBuffer<float> tolls(rows * columns), costs(columns), spare(columns);
    randomise(tolls, 1, 0, 10);
    cudaStream_t stream;  // a blocking stream, so it keeps order with the default one
    CHECK(cudaStreamCreate(&stream));
    cudaGraphExec_t replay = nullptr;
    if (mends.has("tiny_launches")) {
      cudaGraph_t graph;
      CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
      search(tolls.data(), costs.data(), spare.data(), stream);
      CHECK(cudaStreamEndCapture(stream, &graph));
      CHECK(cudaGraphInstantiate(&replay, graph));
      CHECK(cudaGraphDestroy(graph));
    }
    for (int s = 0; s < searches; ++s) {
      randomise(costs, 2 + s, 0, 100);
      if (replay)
        CHECK(cudaGraphLaunch(replay, stream));
      else
        search(tolls.data(), costs.data(), spare.data(), stream);
      add_to_checksum(costs);
    }
    const double sum = checksum();
    if (replay) CHECK(cudaGraphExecDestroy(replay));
    CHECK(cudaStreamDestroy(stream));
    return sum;
  });
}
