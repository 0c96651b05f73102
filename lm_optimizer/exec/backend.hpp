#pragma once

#include <stdexcept>
#include <string_view>

namespace lm {

enum class Backend {
  serial,  ///< One CPU thread.
  cpu,     ///< Host threads.
  cuda,    ///< The first visible NVIDIA GPU.
};

constexpr std::string_view name(Backend backend) {
  if (backend == Backend::serial) return "serial";
  return backend == Backend::cpu ? "cpu" : "cuda";
}

/// This build or this machine lacks what was asked for. The message says what.
class BackendUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace lm
