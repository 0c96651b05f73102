// All that was recorded of one run. Times are seconds from its start.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/core/counters.hpp"
#include "analysis/core/lines.hpp"
#include "analysis/core/processes.hpp"
#include "analysis/core/provenance.hpp"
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
  /// A GPU's rate of reading from its L2 cache.
  double l2_bandwidth = absent;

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
  /// Only in a job of processes.
  std::optional<Communication> communication;
};

enum class Action { kernel, upload, download, device_copy, fill };

/// A smaller copy holds a few numbers that steer the host, and no array.
inline constexpr std::size_t least_array_bytes = 4096;
/// A smaller copy takes mostly the time to start it, whatever memory it is from.
inline constexpr std::size_t least_slow_copy_bytes = 1 << 18;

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

  /// It is a node of a CUDA graph, and shares its call with the others.
  bool in_graph = false;
  /// Of a copy: the address on the host, and a checksum of a few pieces of what an upload brought.
  /// Each is 0 if it is not known.
  std::uint64_t host_address = 0;
  std::uint32_t content = 0;

  double seconds() const { return end - begin; }
  double threads() const { return blocks * block_threads; }
  bool is_transfer() const { return action == Action::upload || action == Action::download; }
};

/// A call into CUDA that queued nothing: a wait, or one that took long, such as an allocation.
struct Call {
  std::size_t name = 0;
  double begin = 0;
  double end = 0;
};

/// Whether a function of CUDA does nothing but wait for the GPU.
inline bool is_wait(std::string_view function) {
  return function.find("Synchronize") != function.npos;
}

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
  /// The quantity that ends the minimisation, as a place in `Trace::names`, and how far it has
  /// come.
  std::optional<std::size_t> criterion;
  double value = absent;
  double goal = absent;
};

/// The times of one more run of the same program.
struct Repeat {
  double seconds = 0;
  /// By stage.
  std::map<std::string, double> stages;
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
  /// The error that spoiled the program's CUDA context, with its kernel if that is known.
  std::string cuda_error;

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
  /// Whether the spans were made from the NVTX ranges of a program that knows nothing of Meparalel.
  bool from_nvtx = false;
  std::vector<Operation> operations;
  std::vector<Counters> samples;
  /// By place in `samples`, for the counted launches whose warps were sampled too.
  std::map<std::size_t, Lines> lines;
  std::vector<Call> calls;
  std::vector<Allocation> allocations;
  std::vector<Mark> marks;
  std::vector<Repeat> repeats;

  /// What the program says of its job, such as its size.
  std::map<std::string, double> facts;
  /// What it says of its result. Runs that differ in these did not do the same work.
  std::map<std::string, double> quality;
  /// The first release did not record it.
  std::optional<Provenance> provenance;
  /// Only for a job of processes. All else is then of the first of them.
  std::optional<Processes> processes;
  /// With what lies outside the spans.
  Communication communication;

  /// The place of a name, which is added if it is new.
  std::size_t place_of(std::string_view text);
  /// Whether the program marked its own stages through the library.
  bool is_staged() const { return !spans.empty() && !from_nvtx; }
  bool is_of_pack() const { return is_staged() && title == "grainpack pack"; }
  bool has_several_processes() const { return processes && processes->count > 1; }
  /// That of the processor which computed.
  const std::optional<Roof>& roof() const { return on_gpu ? gpu_roof : host_roof; }
};

/// That of the recording or, for an old one, as much of it as the trace tells.
Provenance provenance_of(const Trace& trace);

struct Period {
  double begin = 0;
  double end = 0;
};

/// The pauses are in order and apart.
bool is_paused(const std::vector<Period>& pauses, double time);

/// Takes the pauses out of all times, and counts those from `origin`. The pauses, in which the host
/// stood still while the profiler worked, are in order and apart.
void cut_pauses(Trace& trace, double origin, const std::vector<Period>& pauses);

/// The clock of all recordings, which processes share.
double now();

/// A kernel's symbol as its author wrote it, without namespaces, result and parameters.
std::string kernel_name(const char* symbol);

/// Whether a kernel's name is one of cuBLAS, cuDNN or the like, whose source a user cannot change.
bool is_library_kernel(std::string_view name);

}  // namespace meparalel
