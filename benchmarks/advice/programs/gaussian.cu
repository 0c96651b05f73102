// Gaussian elimination of small dense systems, with two launches for each pivot.
//   idle_gaps: do not wait for the device after each launch.
//   tiny_launches: capture one elimination in a graph, and launch that.
#include "benchmarks/advice/programs/common.cuh"

constexpr int order = 512, systems = 20, block = 128;

__global__ void multipliers(const float* a, float* factor, int pivot) {
  const int row = pivot + 1 + blockIdx.x * block + threadIdx.x;
  if (row < order) factor[row] = a[pivot * order + row] / a[pivot * order + pivot];
}

// The matrix is stored by columns.
__global__ void eliminate(float* a, const float* factor, int pivot) {
  const int row = pivot + 1 + blockIdx.x * block + threadIdx.x, column = pivot + blockIdx.y;
  if (row < order) a[column * order + row] -= factor[row] * a[column * order + pivot];
}

void triangulate(float* a, float* factor, cudaStream_t stream, bool wait) {
  for (int pivot = 0; pivot < order - 1; ++pivot) {
    const int blocks = (order - pivot - 2) / block + 1;
    multipliers<<<blocks, block, 0, stream>>>(a, factor, pivot);
    if (wait) CHECK(cudaDeviceSynchronize());
    eliminate<<<dim3(blocks, order - pivot), block, 0, stream>>>(a, factor, pivot);
    if (wait) CHECK(cudaDeviceSynchronize());
  }
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"idle_gaps", "tiny_launches"});
  std::vector<float> host = random_vector(order * order, 1, -1, 1);
  for (int i = 0; i < order; ++i) host[i * order + i] += 60;
  return measure("gaussian", [&] {
    DeviceBuffer<float> original(host), a(order * order), factor(order);
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    cudaGraphExec_t whole = nullptr;
    if (mends.has("tiny_launches")) {
      cudaGraph_t graph;
      CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
      triangulate(a.data(), factor.data(), stream, false);
      CHECK(cudaStreamEndCapture(stream, &graph));
      CHECK(cudaGraphInstantiate(&whole, graph));
    }
    for (int system = 0; system < systems; ++system) {
      CHECK(cudaMemcpyAsync(a.data(), original.data(), a.bytes(), cudaMemcpyDefault, stream));
      if (whole)
        CHECK(cudaGraphLaunch(whole, stream));
      else
        triangulate(a.data(), factor.data(), stream, !mends.has("idle_gaps"));
    }
    return checksum(a);
  });
}
