#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "lm_optimizer/exec/backend.hpp"
#include "lm_optimizer/exec/view.hpp"
#include "lm_optimizer/trace/observer.hpp"

namespace lm {

/// Where kernels run and buffers live. Operations take effect in the order of their calls.
class Executor {
 public:
  Executor(Backend backend, int host_threads) : backend_(backend), host_threads_(host_threads) {}
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  Backend backend() const { return backend_; }
  /// Host threads that run kernels.
  int threads() const { return backend_ == Backend::cuda ? 1 : host_threads_; }
  /// Those that the work before and after the kernels may use, beside a GPU too.
  int host_threads() const { return host_threads_; }
  Observer* observer() const { return observer_; }
  void set_observer(Observer* observer) { observer_ = observer; }

  /// The processor's name, for reports.
  virtual std::string description() const = 0;
  /// Bytes that can still be allocated.
  virtual double free_bytes() const = 0;
  /// The most bytes that buffers have held at once.
  std::size_t peak_bytes() const { return peak_bytes_; }

  void* allocate(std::size_t bytes);
  void release(void* memory, std::size_t bytes) noexcept;
  /// Is due when main memory that buffers have released is needed for other things.
  virtual void trim() {}
  virtual void zero(void* memory, std::size_t bytes) = 0;
  /// Either side may be host memory; the copy is complete on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  /// Waits for all work launched so far.
  virtual void synchronize() = 0;

  /// Replaces each value by the sum of those before it.
  virtual void exclusive_scan(View<std::uint32_t> values) = 0;
  /// A stable sort. Every key is below `key_limit`.
  virtual void sort_by_key(View<std::uint32_t> keys, View<std::uint32_t> values,
                           Index key_limit) = 0;

 private:
  virtual void* take_memory(std::size_t bytes) = 0;
  virtual void return_memory(void* memory, std::size_t bytes) noexcept = 0;

  Backend backend_;
  int host_threads_;
  Observer* observer_ = nullptr;
  std::size_t held_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
};

/// `threads` are the host's, and 0 means all. Backend::serial has one. Processes that give their
/// `turn` on a machine take its GPUs in turn. Throws BackendUnavailable.
std::unique_ptr<Executor> make_executor(Backend backend, int threads = 0,
                                        std::optional<int> turn = {});

/// The bytes of main memory that each of so many processes on this machine can still allocate.
double free_main_memory(int processes = 1);

}  // namespace lm
