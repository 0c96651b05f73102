#include "analysis/kernels/catalog.hpp"

#include "analysis/kernels/bfs/trial.hpp"
#include "analysis/kernels/fft/trial.hpp"
#include "analysis/kernels/heat/trial.hpp"
#include "analysis/kernels/histogram/trial.hpp"
#include "analysis/kernels/mandelbrot/trial.hpp"
#include "analysis/kernels/matmul/trial.hpp"
#include "analysis/kernels/md/trial.hpp"
#include "analysis/kernels/nw/trial.hpp"
#include "analysis/kernels/pi/trial.hpp"
#include "analysis/kernels/reduction/trial.hpp"
#include "analysis/kernels/scan/trial.hpp"
#include "analysis/kernels/sort/trial.hpp"
#include "analysis/kernels/spmv/trial.hpp"

namespace meparalel {
namespace {

template <class T>
Kernel tried_by(Kernel kernel) {
  for_each_version<typename T::Problem>(
      [&](Model model, auto, auto) { kernel.models.push_back(model); });
  kernel.make_trial = [](int size, std::uint64_t seed) -> std::unique_ptr<Trial> {
    return std::make_unique<T>(size, Random(seed));
  };
  return kernel;
}

}  // namespace

const std::vector<Kernel>& kernels() {
  using enum Arithmetic;
  // Name, title, unit of size, arithmetic, {least, factor, quick, full}, least and greatest size.
  // At powers of two, the streams of md, heat and sort collide in a CPU's cache, which would
  // flatter the GPU.
  static const std::vector<Kernel> all{
      tried_by<MatmulTrial>(
          {"matmul", "Matrix multiplication", "rows", fp32, {16, 2, 256, 2048}, 1, 1 << 15}),
      tried_by<PiTrial>({"pi",
                         "Pi by integration",
                         "intervals",
                         fp64,
                         {1 << 9, 8, 1 << 21, 1 << 30},
                         1,
                         1 << 30}),
      tried_by<MdTrial>(
          {"md", "Molecular dynamics", "atoms", fp32, {30, 4, 2000, 32000}, 2, 1 << 19}),
      tried_by<MandelbrotTrial>(
          {"mandelbrot", "Mandelbrot set", "rows", fp64, {8, 2, 128, 2048}, 1, 1 << 15}),
      tried_by<HeatTrial>({"heat", "Heated plate", "rows", fp64, {15, 2, 250, 4000}, 3, 1 << 15}),
      tried_by<SpmvTrial>({"spmv",
                           "Sparse matrix times vector",
                           "rows",
                           fp64,
                           {1 << 9, 8, 1 << 15, 1 << 21},
                           1,
                           1 << 25}),
      tried_by<BfsTrial>({"bfs",
                          "Breadth-first search",
                          "vertices",
                          integer,
                          {1 << 10, 8, 1 << 16, 1 << 22},
                          1,
                          1 << 27}),
      tried_by<HistogramTrial>(
          {"histogram", "Histogram", "bytes", integer, {1 << 13, 8, 1 << 19, 1 << 28}, 1, 1 << 30}),
      tried_by<ReductionTrial>(
          {"reduction", "Reduction", "values", fp64, {1 << 11, 8, 1 << 20, 1 << 26}, 1, 1 << 30}),
      tried_by<ScanTrial>(
          {"scan", "Prefix sums", "words", integer, {1 << 11, 8, 1 << 20, 1 << 26}, 1, 1 << 30}),
      tried_by<SortTrial>(
          {"sort", "Radix sort", "keys", integer, {500, 8, 200'000, 20'000'000}, 1, 1 << 30}),
      tried_by<NwTrial>(
          {"nw", "Needleman-Wunsch alignment", "letters", integer, {32, 4, 512, 8192}, 1, 1 << 15}),
      tried_by<FftTrial>({"fft",
                          "Fourier transforms of 1,024 points",
                          "signals",
                          fp32,
                          {1, 4, 64, 1 << 14},
                          1,
                          1 << 20}),
  };
  return all;
}

}  // namespace meparalel
