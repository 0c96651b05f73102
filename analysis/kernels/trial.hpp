// What the kernels' trials share.
#pragma once

#include <cmath>
#include <cstring>
#include <stdexcept>

#include "analysis/harness/wrong_result.hpp"
#include "analysis/kernels/catalog.hpp"
#include "analysis/kernels/config.hpp"
#include "analysis/kernels/versions.hpp"
#include "lm_optimizer/exec/config.hpp"

namespace meparalel {

/// Marsaglia's xorshift with a multiplied output: quick, and the same with every library.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15 | 1) {}

  std::uint32_t word() {
    state_ ^= state_ >> 12;
    state_ ^= state_ << 25;
    state_ ^= state_ >> 27;
    return state_ * 0x2545f4914f6cdd1d >> 32;
  }
  int below(int limit) { return static_cast<int>(std::uint64_t{word()} * limit >> 32); }
  /// From -1 to 1, and exact as a float.
  double signed_unit() { return below(1 << 24) * 0x1p-23 - 1; }

  template <class T>
  std::vector<T> signed_units(std::size_t count) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(signed_unit());
    return values;
  }
  template <class T>
  std::vector<T> words(std::size_t count) {
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(word());
    return values;
  }

 private:
  std::uint64_t state_;
};

/// Calls `visit(model, tag, is_built)` for each model in which the problem has a version.
template <class Problem, class Visit>
void for_each_version(const Visit& visit) {
  const auto offer = [&]<class Tag>(Model model, Tag tag, auto is_built) {
    if constexpr (requires(Tag t, Problem p) { solve(t, p, nullptr); }) visit(model, tag, is_built);
  };
  offer(Model::serial, Serial{}, std::true_type{});
  offer(Model::openmp, OpenMp{}, std::true_type{});
  offer(Model::openmp_target, OpenMpTarget{}, std::bool_constant<offload_built>{});
  offer(Model::openacc, OpenAcc{}, std::bool_constant<offload_built>{});
  offer(Model::cuda, Cuda{}, std::bool_constant<lm::cuda_built>{});
  offer(Model::openblas, OpenBlas{}, std::true_type{});
  offer(Model::cublas, CuBlas{}, std::bool_constant<lm::cuda_built>{});
}

/// A trial of a `P`, whose result is an array of `T`.
template <class P, class T>
class TrialOf : public Trial {
 public:
  using Problem = P;

  void reset() override { std::memset(result().data(), 0xff, result().size()); }
  std::span<std::byte> result() final { return std::as_writable_bytes(std::span(result_)); }

  void run(Model model, lm::Observer* observer) final {
    bool ran = false;
    for_each_version<P>([&](Model offered, [[maybe_unused]] auto tag, auto is_built) {
      if constexpr (decltype(is_built)::value) {
        if (offered != model) return;
        solve(tag, problem_, observer);
        ran = true;
      }
    });
    if (!ran) throw std::invalid_argument("this build has no such version of the kernel");
  }

 protected:
  explicit TrialOf(std::size_t result_size) : result_(result_size) {}

  /// Checks as many values as there are in `expected`, from `first` on.
  template <class U>
  void compare(const char* what, const std::vector<U>& expected, double tolerance = 0,
               std::size_t first = 0) const {
    for (std::size_t k = 0; k < expected.size(); ++k) {
      require_near(what, k, result_[first + k], expected[k], tolerance);
    }
  }

  P problem_{};
  std::vector<T> result_;
};

}  // namespace meparalel
