// Profiles two stages of a program that runs on one thread of the host.
#include <iostream>
#include <numeric>
#include <vector>

#include "analysis/meparalel.hpp"

int main() {
  constexpr int count = 1 << 24;
  constexpr double bytes = 8.0 * count;
  std::vector<double> values;
  double sum = 0;

  meparalel::Profiler profiler({.title = "sum", .gpu = false, .threads = 1});
  {
    const lm::ScopedStage stage(&profiler, "fill", {.bytes = bytes});
    values.assign(count, 1);
  }
  {
    const lm::ScopedStage stage(&profiler, "add", {.bytes = bytes, .flops = count});
    sum = std::accumulate(values.begin(), values.end(), 0.0);
  }
  std::cout << profiler.finish().text();
  return sum == count ? 0 : 1;
}
