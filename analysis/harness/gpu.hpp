// The CUDA runtime as plain C++ sees it. The definitions exist only if `lm::cuda_built`.
// All work goes to the default stream, and every failure throws.
#pragma once

#include <cstddef>

namespace meparalel::gpu {

struct Properties {
  int multiprocessors = 0;
  std::size_t l2_bytes = 0;
  std::size_t free_bytes = 0;
};

Properties properties();

/// The memory is poisoned, so that what a kernel leaves unwritten cannot pass for a result.
void* allocate(std::size_t bytes);
void release(void* memory) noexcept;
void* allocate_pinned(std::size_t bytes);
void release_pinned(void* memory) noexcept;
void fill(void* memory, int byte, std::size_t bytes);
/// Either side may be host memory.
void copy(void* to, const void* from, std::size_t bytes);
/// Also reports a launch that failed.
void wait();
void evict_l2();

/// Events are times that the device notes when it gets to them.
void* make_event();
void destroy_event(void* event) noexcept;
void record(void* event);
double seconds_between(void* earlier, void* later);

template <class T>
class Array {
 public:
  explicit Array(std::size_t size)
      : bytes_(size * sizeof(T)), data_(static_cast<T*>(allocate(bytes_))) {}
  Array(const T* values, std::size_t size) : Array(size) { copy(data_, values, bytes_); }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { release(data_); }

  T* data() const { return data_; }
  std::size_t size() const { return bytes_ / sizeof(T); }
  void zero() { fill(data_, 0, bytes_); }
  void download(T* values) const { copy(values, data_, bytes_); }

 private:
  std::size_t bytes_;
  T* data_;
};

}  // namespace meparalel::gpu
