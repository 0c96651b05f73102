// The reference kernels, as the rest of Meparalel sees them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "lm_optimizer/trace/observer.hpp"

namespace meparalel {

enum class Model { serial, openmp, openmp_target, openacc, cuda, openblas, cublas };

inline constexpr std::array<std::string_view, 7> model_names{
    "serial", "openmp", "openmp-target", "openacc", "cuda", "openblas", "cublas"};

constexpr std::string_view name(Model model) { return model_names[static_cast<int>(model)]; }

constexpr bool needs_gpu(Model model) {
  return model != Model::serial && model != Model::openmp && model != Model::openblas;
}

/// The kind of operation that a kernel declares as its `flops`.
enum class Arithmetic { fp32, fp64, integer };

constexpr std::string_view name(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::integer) return "integer";
  return arithmetic == Arithmetic::fp32 ? "fp32" : "fp64";
}

/// One kernel's random input at one size, with room for a result and a reference to check it by.
class Trial {
 public:
  virtual ~Trial() = default;

  /// Comes before each run. It poisons the result, or restores it where it is the input too.
  virtual void reset() = 0;
  /// Throws if this build has no such version. A directive version may run on the host.
  virtual void run(Model model, lm::Observer* observer) = 0;
  /// Throws if the result is wrong, and says where.
  virtual void check() const = 0;
  virtual std::span<std::byte> result() = 0;
};

/// The sizes of a sweep: the last, divided by one factor again and again, down to the least.
struct Ladder {
  int least = 1;
  int factor = 2;
  int quick = 1;
  int full = 1;
};

struct Kernel {
  std::string_view name;
  std::string_view title;
  /// What the size counts.
  std::string_view size_unit;
  Arithmetic arithmetic = Arithmetic::fp64;
  Ladder ladder;
  /// Beyond these sizes there is nothing to compute, or 32-bit indices overflow.
  int min_size = 1;
  int max_size = 1;
  /// Those it is written in, whether or not this build has them.
  std::vector<Model> models;
  std::unique_ptr<Trial> (*make_trial)(int size, std::uint64_t seed) = nullptr;
};

const std::vector<Kernel>& kernels();

}  // namespace meparalel
