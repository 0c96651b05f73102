// Notes where each large copy lies on the host, and what it brought, which CUPTI's records do not
// say. With that, the rules can tell a stream of new data from an array that is sent again.
#pragma once

#include <mutex>
#include <unordered_map>

#include "analysis/cupti/driver_calls.hpp"

namespace meparalel {

struct CopyEnds {
  std::uint64_t to = 0;
  std::uint64_t from = 0;
  /// As `Operation::content`.
  std::uint32_t content = 0;
};

/// By CUPTI's number of the call.
using Copies = std::unordered_map<std::uint32_t, CopyEnds>;

class CopyLog {
 public:
  explicit CopyLog(DriverCalls& calls);

  /// Notes no more.
  Copies stop();

 private:
  std::mutex mutex_;
  Copies copies_;
  bool stopped_ = false;
};

}  // namespace meparalel
