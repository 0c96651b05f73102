#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "lm_optimizer/exec/executor.hpp"
#include "lm_optimizer/exec/host_loops.hpp"

namespace lm {

template <class T>
std::vector<std::remove_const_t<T>> to_host(Executor& exec, View<T> view) {
  auto values = long_vector<std::remove_const_t<T>>(exec.host_threads(), view.size);
  exec.copy(values.data(), view.data, values.size() * sizeof(T));
  return values;
}

/// Owns an array in an executor's memory. The executor must outlive it.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  /// The elements are not initialised.
  explicit Buffer(Executor& exec, Index size = 0) : exec_(&exec) { reset(size); }
  Buffer(Executor& exec, std::span<const T> values) : exec_(&exec) { assign(values); }
  Buffer(Buffer&& other) noexcept : exec_(other.exec_) { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { exec_->release(data_, bytes(capacity_)); }

  Index size() const { return size_; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  View<T> view() { return {data_, size_}; }
  View<const T> view() const { return {data_, size_}; }

  /// Sets the size and forgets the contents. Memory is kept where it suffices.
  void reset(Index size) {
    if (size > capacity_) {
      // A list that has grown once is likely to grow again.
      const Index capacity = capacity_ > 0 ? size + size / 16 : size;
      exec_->release(std::exchange(data_, nullptr), bytes(capacity_));
      size_ = capacity_ = 0;
      data_ = static_cast<T*>(exec_->allocate(bytes(capacity)));
      capacity_ = capacity;
    }
    size_ = size;
  }

  /// Keeps the contents, and adds zeros.
  void resize(Index size) {
    Buffer resized(*exec_, size);
    const Index kept = std::min(size, size_);
    exec_->copy(resized.data_, data_, bytes(kept));
    exec_->zero(resized.data_ + kept, bytes(size - kept));
    swap(resized);
  }

  /// Keeps the contents, and adds elements that are not initialised.
  void extend(Index more) {
    if (size_ + more > capacity_) {
      Buffer larger(*exec_, size_ + more + size_ / 32);
      exec_->copy(larger.data_, data_, bytes(size_));
      larger.size_ = size_;
      swap(larger);
    }
    size_ += more;
  }

  void zero() { exec_->zero(data_, bytes(size_)); }

  void assign(std::span<const T> values) {
    reset(static_cast<Index>(values.size()));
    exec_->copy(data_, values.data(), bytes(size_));
  }

  std::vector<T> to_host() const { return lm::to_host(*exec_, view()); }

  void swap(Buffer& other) noexcept {
    std::swap(exec_, other.exec_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  static std::size_t bytes(Index count) { return static_cast<std::size_t>(count) * sizeof(T); }

  Executor* exec_;
  T* data_ = nullptr;
  Index size_ = 0;
  Index capacity_ = 0;
};

}  // namespace lm
