// What a kernel's source needs in order to compile for both the host and the device.
#pragma once

#include <cassert>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define LM_HOST_DEVICE __host__ __device__
#else
#define LM_HOST_DEVICE
#endif

/// A precondition of host code. Unlike `assert`, which guards the kernels, it holds in every build.
#define LM_EXPECT(condition) ((condition) ? void() : lm::fail_expectation(#condition, __func__))

namespace lm {

/// Throws std::logic_error.
[[noreturn]] void fail_expectation(const char* condition, const char* function);

using Index = std::int64_t;

/// For the few places where a kernel's best form differs.
#ifdef __CUDA_ARCH__
inline constexpr bool on_device = true;
#else
inline constexpr bool on_device = false;
#endif

/// An array in an executor's memory. It owns nothing.
template <class T>
struct View {
  T* data = nullptr;
  Index size = 0;

  LM_HOST_DEVICE T& operator[](Index i) const {
    assert(0 <= i && i < size);
    return data[i];
  }

  LM_HOST_DEVICE View slice(Index first, Index count) const {
    assert(0 <= first && first + count <= size);
    return {data + first, count};
  }

  template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
  LM_HOST_DEVICE operator View<U>() const {
    return {data, size};
  }
};

constexpr Index divide_up(Index count, Index group) { return (count + group - 1) / group; }

}  // namespace lm
