// Lets parts of the recorder act when the program calls the CUDA driver, as the runtime's calls do.
#pragma once

#include <cupti.h>

#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace meparalel {

/// A process has at most one at a time. Handlers run in the calling thread, and must not throw.
/// The calls that a handler makes reach no handler.
class DriverCalls {
 public:
  using Handler = std::function<void(const CUpti_CallbackData&)>;
  using ModuleHandler = std::function<void(std::uint64_t checksum, std::span<const char> cubin)>;

  /// Throws std::runtime_error.
  DriverCalls();
  DriverCalls(const DriverCalls&) = delete;
  DriverCalls& operator=(const DriverCalls&) = delete;
  ~DriverCalls();

  /// For the functions whose names start with one of these. `after` skips calls that failed.
  void before(std::initializer_list<std::string_view> starts, const Handler& handler);
  void after(std::initializer_list<std::string_view> starts, const Handler& handler);
  void finally(std::initializer_list<std::string_view> starts, const Handler& handler);
  void on_module(ModuleHandler handler) { on_module_ = std::move(handler); }
  /// After all handlers are given.
  void start();

 private:
  /// By CUPTI's number of the function.
  using Handlers = std::vector<std::vector<Handler>>;

  static void dispatch(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                       const void* data);

  CUpti_SubscriberHandle subscriber_ = nullptr;
  Handlers before_{CUPTI_DRIVER_TRACE_CBID_SIZE};
  Handlers after_{CUPTI_DRIVER_TRACE_CBID_SIZE};
  ModuleHandler on_module_;
};

/// A call's parameters. The variants of a function begin with the same ones.
template <class Parameters>
const Parameters& parameters_of(const CUpti_CallbackData& call) {
  return *static_cast<const Parameters*>(call.functionParams);
}

}  // namespace meparalel
