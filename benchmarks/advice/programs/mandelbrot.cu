// A zoom into the Mandelbrot set, in double precision, which the depth calls for.
// It has no fault: a warp takes a compact patch, whose pixels mostly escape together.
#include "benchmarks/advice/programs/common.cuh"

constexpr int side = 2048, limit = 1000, frames = 150;

__global__ void escape(int* counts, double centre_x, double centre_y, double pixel) {
  const int column = blockIdx.x * 8 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
  const double cx = centre_x + (column - side / 2) * pixel,
               cy = centre_y + (row - side / 2) * pixel;
  double x = 0, y = 0;
  int count = 0;
  for (; count < limit && x * x + y * y < 4; ++count) {
    const double next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  counts[row * side + column] += count;
}

int main(int argc, char** argv) {
  const Mends mends(argc, argv, {});
  return measure("mandelbrot", [&] {
    DeviceBuffer<int> counts(side * side);
    counts.zero();
    for (int frame = 0; frame < frames; ++frame)
      escape<<<dim3(side / 8, side / 16), dim3(8, 16)>>>(counts.data(), -0.743643887, 0.131825904,
                                                         1e-3 * std::pow(0.92, frame));
    return checksum(counts);
  });
}
