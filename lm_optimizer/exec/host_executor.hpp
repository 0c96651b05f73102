#pragma once

#include "lm_optimizer/exec/executor.hpp"
#include "lm_optimizer/exec/host_memory.hpp"

namespace lm {

/// The serial and the threaded back end, which differ only in their thread count.
class HostExecutor final : public Executor {
 public:
  using Executor::Executor;

  std::string description() const override;
  double free_bytes() const override;
  void* take_memory(std::size_t bytes) override;
  void return_memory(void* memory, std::size_t bytes) noexcept override;
  void trim() override { pages_.trim(); }
  void zero(void* memory, std::size_t bytes) override;
  void copy(void* to, const void* from, std::size_t bytes) override;
  void synchronize() override {}
  void exclusive_scan(View<std::uint32_t> values) override;
  void sort_by_key(View<std::uint32_t> keys, View<std::uint32_t> values, Index key_limit) override;

 private:
  PagePool pages_;
};

}  // namespace lm
