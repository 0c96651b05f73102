#include "analysis/cupti/activity.hpp"

#include <algorithm>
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
  std::atomic<double> opening = 0;
  std::mutex mutex;
  Activity activity;
  /// Emptied buffers. The program would wait for milliseconds while a new one's pages are touched.
  std::mutex spare_mutex;
  std::vector<std::unique_ptr<std::uint8_t[]>> spare;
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
  if (operation.begin < inbox().opening) return;
  operation.in_graph = record.graphId != 0;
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
  if (time.end < std::max(time.begin, inbox().opening.load())) return;
  Activity::HostCall& call = activity.calls[record.correlationId];
  if (call.name != nullptr && time.end - time.begin <= call.time.end - call.time.begin) return;
  call = {"a call into CUDA", time, record.returnValue};
  cuptiGetCallbackName(record.kind == CUPTI_ACTIVITY_KIND_RUNTIME ? CUPTI_CB_DOMAIN_RUNTIME_API
                                                                  : CUPTI_CB_DOMAIN_DRIVER_API,
                       record.cbid, &call.name);
}

void add_marker(Activity& activity, const CUpti_ActivityMarker2& marker) {
  // NVIDIA's libraries mark their own functions, in these domains.
  constexpr std::array libraries{"CCCL",  "NCCL",     "cuBLAS",   "cuBLASLt", "cuDNN",
                                 "cuFFT", "cuSOLVER", "cuSPARSE", "NVSHMEM"};
  const double time = seconds_of(marker.timestamp);
  if ((marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_END) != 0) {
    activity.ranges[marker.id].time.end = time;
  } else if ((marker.flags & CUPTI_ACTIVITY_FLAG_MARKER_START) != 0 && marker.name != nullptr &&
             std::ranges::count(
                 libraries, std::string_view(marker.domain != nullptr ? marker.domain : "")) == 0) {
    // Its end may have come first, from another thread.
    NvtxRange& range = activity.ranges[marker.id];
    range = {marker.name,
             marker.objectId.pt.threadId,
             {time, range.time.end > 0 ? range.time.end : INFINITY}};
  }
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
    case CUPTI_ACTIVITY_KIND_MARKER:
      return add_marker(activity, *reinterpret_cast<const CUpti_ActivityMarker2*>(record));
    case CUPTI_ACTIVITY_KIND_RUNTIME:
    case CUPTI_ACTIVITY_KIND_DRIVER:
      return add_call(activity, *reinterpret_cast<const CUpti_ActivityAPI*>(record));
    default:
      return;
  }
}

void lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 1 << 20;
  *most_records = 0;
  const std::lock_guard lock(inbox().spare_mutex);
  if (inbox().spare.empty()) {
    *buffer = new (std::nothrow) std::uint8_t[*size];
    return;
  }
  *buffer = inbox().spare.back().release();
  inbox().spare.pop_back();
}

void empty_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                  std::size_t /*size*/, std::size_t used) {
  const std::lock_guard lock(inbox().mutex);
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
    add_record(inbox().activity, record);
  }
  std::size_t dropped = 0;
  cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
  inbox().activity.lost += dropped;
  const std::lock_guard spare_lock(inbox().spare_mutex);
  inbox().spare.emplace_back(buffer);
}

void close_log() {
  for (const auto kind : activity_kinds) cuptiActivityDisable(kind);
  cuptiActivityDisable(CUPTI_ACTIVITY_KIND_MARKER);
  ActivityLog::take();
  inbox().open = false;
}

}  // namespace

ActivityLog::ActivityLog(bool nvtx) {
  if (inbox().open.exchange(true)) throw std::runtime_error("another profiler is attached");
  try {
    check_cupti(cuptiActivityRegisterTimestampCallback(
        [] { return static_cast<std::uint64_t>(now() * 1e9); }));
    check_cupti(cuptiActivityRegisterCallbacks(lend_buffer, empty_buffer));
    for (const auto kind : activity_kinds) check_cupti(cuptiActivityEnable(kind));
    if (nvtx) check_cupti(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MARKER));
  } catch (...) {
    close_log();
    throw;
  }
}

ActivityLog::~ActivityLog() { close_log(); }

double ActivityLog::opening() { return inbox().opening; }

void ActivityLog::open_at(double time) { inbox().opening = time; }

void ActivityLog::look(const std::function<void(const Activity&)>& reader) {
  // Else CUPTI holds back each buffer that has a counted launch, whose record never gets its times.
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::lock_guard lock(inbox().mutex);
  reader(inbox().activity);
}

Activity ActivityLog::take() {
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  const std::lock_guard lock(inbox().mutex);
  return std::exchange(inbox().activity, {});
}

}  // namespace meparalel
