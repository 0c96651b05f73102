// All that was recorded of one run. Times are seconds from its start.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/core/counters.hpp"
#include "lm_optimizer/trace/observer.hpp"

namespace meparalel {

/// Each has what those before it have.
enum class Method { timers, trace, counters };

inline constexpr std::array<std::string_view, 3> method_names{"timers", "trace", "counters"};

constexpr std::string_view name(Method method) { return method_names[static_cast<int>(method)]; }

/// A processor's measured ceilings, in bytes and operations per second.
struct Roof {
  std::string device;
  double bandwidth = absent;
  double fp32 = absent;
  double fp64 = absent;
  double integer = absent;
  /// A GPU's rate of copying pinned host memory.
  double pinned_bandwidth = absent;

  /// The time that the bytes or the operations need, whichever is longer.
  double least_seconds(const lm::Work& work) const {
    return std::fmax(work.bytes / bandwidth, work.flops / fp32);
  }
};

/// A stretch of the host's time inside one stage.
struct Span {
  /// A place in `Trace::names`, as are all that follow.
  std::size_t name = 0;
  double begin = 0;
  double end = 0;
  lm::Work work;
  /// Of all the process's threads.
  double cpu_seconds = absent;
  /// The most that the process had held by the span's end.
  double host_peak_bytes = absent;
  /// It goes on after a stage inside it, and is no new call.
  bool resumed = false;
};

enum class Action { kernel, upload, download, device_copy, fill };

/// One piece of the GPU's work.
struct Operation {
  Action action = Action::kernel;
  std::size_t name = 0;
  /// The host's call.
  double queued = 0;
  double returned = 0;
  /// On the GPU.
  double begin = 0;
  double end = 0;
  int stream = 0;

  double bytes = 0;
  bool pageable = false;

  double blocks = 0;
  int block_threads = 0;
  int registers = 0;
  int shared_bytes = 0;
  /// A place in `Trace::samples`, if this launch was counted.
  std::optional<std::size_t> sample;

  double seconds() const { return end - begin; }
  bool is_transfer() const { return action == Action::upload || action == Action::download; }
};

/// A call into CUDA that took long and queued nothing: a start, an allocation, a wait.
struct Call {
  std::size_t name = 0;
  double begin = 0;
  double end = 0;
};

/// Device memory taken, or given back if `bytes` is negative.
struct Allocation {
  double time = 0;
  double bytes = 0;
};

/// The end of one of a solver's iterations.
struct Mark {
  double time = 0;
  double cost = 0;
  bool accepted = true;
  int inner_iterations = 0;
};

/// What one of a GPU's multiprocessors holds.
struct Gpu {
  std::string name;
  int multiprocessors = 0;
  int threads = 0;
  int blocks = 0;
  int registers = 0;
  int shared_bytes = 0;
};

/// Each list is in the order of time: that of `queued`, for operations.
struct Trace {
  std::string title;
  double seconds = 0;
  Method method = Method::timers;
  /// Sentences: why a better method was not used, and what else is missing.
  std::vector<std::string> remarks;

  /// The host threads that the computation may use, and those that the machine has.
  int threads = 1;
  int hardware_threads = 1;
  /// Whether the computation ran on a GPU. `gpu` is known only with a trace.
  bool on_gpu = false;
  std::optional<Gpu> gpu;
  /// The host's is for `threads`, or for all threads beside a GPU.
  std::optional<Roof> host_roof;
  std::optional<Roof> gpu_roof;

  std::vector<std::string> names;
  /// None for a program that marks no stages.
  std::vector<Span> spans;
  std::vector<Operation> operations;
  std::vector<Counters> samples;
  std::vector<Call> calls;
  std::vector<Allocation> allocations;
  std::vector<Mark> marks;

  /// What the program says of its job, such as its size.
  std::map<std::string, double> facts;
  /// What it says of its result. Runs that differ in these did not do the same work.
  std::map<std::string, double> quality;

  /// The place of a name, which is added if it is new.
  std::size_t place_of(std::string_view text);
  /// That of the processor which computed.
  const std::optional<Roof>& roof() const { return on_gpu ? gpu_roof : host_roof; }
};

struct Period {
  double begin = 0;
  double end = 0;
};

/// Takes the pauses out of all times, and counts those from `origin`. The pauses, in which the host
/// stood still while the profiler worked, are in order and apart.
void cut_pauses(Trace& trace, double origin, const std::vector<Period>& pauses);

/// The clock of all recordings, which processes share.
double now();

/// A kernel's symbol as its author wrote it, without namespaces, result and parameters.
std::string kernel_name(const char* symbol);

}  // namespace meparalel
