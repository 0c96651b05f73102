#include "analysis/cupti/activity.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <utility>

#include "analysis/cupti/check.hpp"

namespace meparalel {
namespace {

constexpr std::array activity_kinds{
    CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,  CUPTI_ACTIVITY_KIND_MEMSET,
    CUPTI_ACTIVITY_KIND_MEMORY2,           CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_DRIVER};

/// CUPTI's callbacks take no argument of ours.
struct Inbox {
  std::atomic<bool> open = false;
  std::mutex mutex;
  Activity activity;
};

/// Never destroyed, as CUPTI may deliver while the process ends.
Inbox& inbox() {
  static auto* const instance = new Inbox;
  return *instance;
}

double seconds_of(std::uint64_t nanoseconds) { return 1e-9 * nanoseconds; }

template <class Record>
void add_work(Activity& activity, const Record& record, Operation operation,
              const char* symbol = nullptr) {
  const bool timed = record.start != 0 && record.end >= record.start;
  operation.begin = timed ? seconds_of(record.start) : absent;
  operation.end = seconds_of(record.end);
  operation.stream = static_cast<int>(record.streamId);
  activity.work.push_back({operation, symbol, record.correlationId});
  activity.devices.insert(static_cast<int>(record.deviceId));
}

void add_kernel(Activity& activity, const CUpti_ActivityKernel10& kernel) {
  add_work(activity, kernel,
           {.blocks = 1.0 * kernel.gridX * kernel.gridY * kernel.gridZ,
            .block_threads = kernel.blockX * kernel.blockY * kernel.blockZ,
            .registers = kernel.registersPerThread,
            .shared_bytes = kernel.staticSharedMemory + kernel.dynamicSharedMemory},
           kernel.name);
}

void add_copy(Activity& activity, const CUpti_ActivityMemcpy6& copy) {
  Action action = Action::device_copy;
  switch (copy.copyKind) {
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOD:
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOA:
      action = Action::upload;
      break;
    case CUPTI_ACTIVITY_MEMCPY_KIND_DTOH:
    case CUPTI_ACTIVITY_MEMCPY_KIND_ATOH:
      action = Action::download;
      break;
    case CUPTI_ACTIVITY_MEMCPY_KIND_HTOH:
      return;
    default:
      break;
  }
  add_work(activity, copy,
           {.action = action,
            .bytes = 1.0 * copy.bytes,
            .pageable = copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
                        copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE});
}

void add_allocation(Activity& activity, const CUpti_ActivityMemory4& memory) {
  if (memory.memoryKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
      memory.memoryKind == CUPTI_ACTIVITY_MEMORY_KIND_PINNED) {
    return;
  }
  const bool taken = memory.memoryOperationType == CUPTI_ACTIVITY_MEMORY_OPERATION_TYPE_ALLOCATION;
  activity.allocations.push_back(
      {seconds_of(memory.timestamp), (taken ? 1.0 : -1.0) * memory.bytes});
}

void add_call(Activity& activity, const CUpti_ActivityAPI& record) {
  const Period time{seconds_of(record.start), seconds_of(record.end)};
  Activity::HostCall& call = activity.calls[record.correlationId];
  if (call.name != nullptr && time.end - time.begin <= call.time.end - call.time.begin) return;
  call = {"a call into CUDA", time};
  cuptiGetCallbackName(record.kind == CUPTI_ACTIVITY_KIND_RUNTIME ? CUPTI_CB_DOMAIN_RUNTIME_API
                                                                  : CUPTI_CB_DOMAIN_DRIVER_API,
                       record.cbid, &call.name);
}

void add_record(Activity& activity, const CUpti_Activity* record) {
  switch (record->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
      return add_kernel(activity, *reinterpret_cast<const CUpti_ActivityKernel10*>(record));
    case CUPTI_ACTIVITY_KIND_MEMCPY:
      return add_copy(activity, *reinterpret_cast<const CUpti_ActivityMemcpy6*>(record));
    case CUPTI_ACTIVITY_KIND_MEMSET: {
      const auto& fill = *reinterpret_cast<const CUpti_ActivityMemset4*>(record);
      return add_work(activity, fill, {.action = Action::fill, .bytes = 1.0 * fill.bytes});
    }
    case CUPTI_ACTIVITY_KIND_MEMORY2:
      return add_allocation(activity, *reinterpret_cast<const CUpti_ActivityMemory4*>(record));
    case CUPTI_ACTIVITY_KIND_RUNTIME:
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return add_call(activity, *reinterpret_cast<const CUpti_ActivityAPI*>(record));
    default:
      return;
  }
}

void lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 4 << 20;
  *buffer = new (std::nothrow) std::uint8_t[*size];
  *most_records = 0;
}

void empty_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                  std::size_t /*size*/, std::size_t used) {
  const std::unique_ptr<std::uint8_t[]> owner(buffer);
  const std::lock_guard lock(inbox().mutex);
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    add_record(inbox().activity, record);
  }
  std::size_t dropped = 0;
  cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
  inbox().activity.lost += dropped;
}

void close_log() {
  for (const auto kind : activity_kinds) cuptiActivityDisable(kind);
  ActivityLog::take();
  inbox().open = false;
}

}  // namespace

ActivityLog::ActivityLog() {
  if (inbox().open.exchange(true)) throw std::runtime_error("another profiler is attached");
  try {
    check_cupti(cuptiActivityRegisterTimestampCallback(
        [] { return static_cast<std::uint64_t>(now() * 1e9); }));
    check_cupti(cuptiActivityRegisterCallbacks(lend_buffer, empty_buffer));
    for (const auto kind : activity_kinds) check_cupti(cuptiActivityEnable(kind));
  } catch (...) {
    close_log();
    throw;
  }
}

ActivityLog::~ActivityLog() { close_log(); }

Activity ActivityLog::take() {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::lock_guard lock(inbox().mutex);
  return std::exchange(inbox().activity, {});
}

}  // namespace meparalel
