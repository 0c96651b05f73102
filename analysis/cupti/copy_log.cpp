#include "analysis/cupti/copy_log.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "analysis/core/trace.hpp"

namespace meparalel {
namespace {

/// Of a few pieces, spread evenly. It reads through the kernel, as the address may be the GPU's.
std::uint32_t content_at(std::uint64_t address, std::size_t bytes) {
  constexpr std::size_t pieces = 8;
  constexpr std::size_t piece_bytes = 256;
  static_assert(pieces * piece_bytes <= least_array_bytes);
  std::array<char, pieces * piece_bytes> read{};
  std::array<iovec, pieces> places{};
  for (std::size_t k = 0; k < pieces; ++k) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver passes addresses as integers.
    places[k] = {reinterpret_cast<void*>(address + (bytes - piece_bytes) / (pieces - 1) * k),
                 piece_bytes};
  }
  const iovec target{read.data(), read.size()};
  if (process_vm_readv(getpid(), &target, 1, places.data(), pieces, 0) != std::ssize(read))
    return 0;
  return static_cast<std::uint32_t>(std::hash<std::string_view>()({read.data(), read.size()})) | 1;
}

}  // namespace

CopyLog::CopyLog(DriverCalls& calls) {
  const auto note = [this](bool may_upload) {
    return [this, may_upload](const CUpti_CallbackData& call) {
      const auto& copy = parameters_of<cuMemcpy_params>(call);
      if (copy.ByteCount < least_array_bytes) return;
      const CopyEnds ends{copy.dst, copy.src,
                          may_upload ? content_at(copy.src, copy.ByteCount) : 0};
      const std::lock_guard lock(mutex_);
      if (!stopped_) copies_[call.correlationId] = ends;
    };
  };
  calls.before({"cuMemcpyDtoH_v2", "cuMemcpyDtoHAsync_v2"}, note(false));
  calls.before({"cuMemcpyHtoD_v2", "cuMemcpyHtoDAsync_v2"}, note(true));
  // These serve cudaMemcpyDefault. Other functions' names start as theirs do.
  calls.before({"cuMemcpy"}, [any = note(true)](const CUpti_CallbackData& call) {
    const std::string_view name = call.functionName;
    const std::string_view stem = name.substr(0, name.find('_'));
    if (stem == "cuMemcpy" || stem == "cuMemcpyAsync") any(call);
  });
}

Copies CopyLog::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  return std::exchange(copies_, {});
}

}  // namespace meparalel
