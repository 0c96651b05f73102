// Trains one layer of sigmoid units by full-batch gradient descent. Link with -lcublas.
//   tensor_cores: let cuBLAS multiply in TF32.
//   needless_copies: upload the training set once, not in every epoch.
#include <cublas_v2.h>

#include "benchmarks/advice/programs/common.cuh"

constexpr int samples = 4096, inputs = 2048, units = 2048;
constexpr int epochs = 150;
constexpr int block = 256;
constexpr float learning_rate = 0.002f;  // a quarter of the largest stable rate, about

void check_status(cublasStatus_t status, const char* file, int line) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  std::fprintf(stderr, "%s:%d: %s\n", file, line, cublasGetStatusString(status));
  std::exit(1);
}

// Turns weighted sums into outputs, in place, and finds the gradient of the squared error.
__global__ void activate(float4* outputs, const float4* targets, float4* deltas) {
  const int i = blockIdx.x * block + threadIdx.x;
  const auto unit = [](float& output, float target) {
    output = 1 / (1 + __expf(-output));
    return (output - target) * output * (1 - output);
  };
  float4 y = outputs[i];
  const float4 t = targets[i];
  deltas[i] = {unit(y.x, t.x), unit(y.y, t.y), unit(y.z, t.z), unit(y.w, t.w)};
  outputs[i] = y;
}

float4* in_fours(DeviceBuffer<float>& values) { return reinterpret_cast<float4*>(values.data()); }

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {"tensor_cores", "needless_copies"});
  const bool upload_once = mends.has("needless_copies");
  std::vector<float> training_set = random_vector(samples * inputs, 1, -1, 1);
  return measure("backprop", [&] {
    const Pin pin(training_set);
    // Column-major, with a column for each sample, or for each unit in the weights.
    DeviceBuffer<float> batch(inputs * samples), weights(inputs * units);
    DeviceBuffer<float> outputs(units * samples), targets(units * samples), deltas(units * samples);
    randomise(weights, 2, -0.03f, 0.03f);  // keeps the sigmoids out of saturation
    randomise(targets, 3, 0.1f, 0.9f);
    cublasHandle_t blas;
    CHECK(cublasCreate(&blas));
    if (mends.has("tensor_cores")) CHECK(cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH));
    const float one = 1, zero = 0, step = -learning_rate;
    for (int epoch = 0; epoch < epochs; ++epoch) {
      if (epoch == 0 || !upload_once) batch.upload(training_set.data());
      CHECK(cublasSgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, units, samples, inputs, &one,
                        weights.data(), inputs, batch.data(), inputs, &zero, outputs.data(),
                        units));
      activate<<<units * samples / 4 / block, block>>>(in_fours(outputs), in_fours(targets),
                                                       in_fours(deltas));
      CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, inputs, units, samples, &step, batch.data(),
                        inputs, deltas.data(), units, &one, weights.data(), inputs));
    }
    const double sum = checksum(outputs);
    CHECK(cublasDestroy(blas));
    return sum;
  });
}
