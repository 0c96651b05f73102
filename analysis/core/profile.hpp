// What Meparalel makes of a trace. A number that was not measured is `absent`.
#pragma once

#include <algorithm>

#include "analysis/core/trace.hpp"

namespace meparalel {

/// The stages that stand for the host's time in a program that marks none.
namespace stage {
inline constexpr std::string_view before_gpu = "(before the GPU)";
inline constexpr std::string_view unranged = "(no range)";
inline constexpr std::string_view between = "(host)";
inline constexpr std::string_view after_gpu = "(after the GPU)";
inline constexpr std::string_view transfers = "(copies)";
inline constexpr std::string_view whole = "(program)";
}  // namespace stage

/// One kernel's launches, within one stage or in the whole run.
struct KernelProfile {
  std::string name;
  std::int64_t launches = 0;
  double seconds = 0;
  /// Places in `Trace::operations`.
  std::vector<std::size_t> operations;
  std::size_t longest = 0;
  /// The threads of the kernels that ran beside it, as a mean over its time.
  double threads_beside = 0;
  /// The launches that the hardware counted. In `counters`, each stands for those most like it.
  std::int64_t counted = 0;
  std::optional<Counters> counters;
  /// In seconds of the kernel's time.
  Lines lines;
};

/// What a stage had the GPU do.
struct GpuUse {
  std::int64_t launches = 0;
  /// With fills and copies inside the GPU.
  double kernel_seconds = 0;
  /// Between host and GPU.
  std::int64_t copies = 0;
  double copy_bytes = 0;
  double copy_seconds = 0;
  /// The part of the stage in which the GPU did nothing.
  double idle_seconds = 0;
  /// Of that, the part in which the program was starting.
  double start_up_seconds = 0;
  /// The time in which any of its kernels ran, also beside the work of other stages.
  double running_seconds = 0;
  /// Of the memory that was taken during the recording, if any was.
  double peak_bytes = absent;
};

enum class Bound { memory, compute, latency, launch, transfer, host };

inline constexpr std::array<std::string_view, 6> bound_names{"memory", "compute",  "latency",
                                                             "launch", "transfer", "host"};

constexpr std::string_view name(Bound bound) { return bound_names[static_cast<int>(bound)]; }

/// Memory, compute or latency: what holds up kernels that load the GPU's units so.
Bound bound_by_load(const Utilisation& load);

struct StageProfile {
  std::string name;
  std::int64_t calls = 0;
  /// Until the GPU had done the stage's work, and from when it had done the stage's before.
  double seconds = 0;
  /// Between the stage's begin and its end on the host, where it may have waited for earlier work.
  double host_seconds = 0;
  double cpu_seconds = absent;
  double host_peak_bytes = absent;
  /// The least bytes and flops, if the stage's author gave them.
  std::optional<lm::Work> declared;
  std::optional<Communication> communication;
  std::optional<GpuUse> gpu;
  /// The longest first.
  std::vector<KernelProfile> kernels;
  /// Places in `Trace::operations`.
  std::vector<std::size_t> operations;
  /// The sum of the kernels', if all have them.
  std::optional<Counters> counters;

  /// The least time of the declared work, or else of the counted, over `working_seconds`.
  double roofline_share = absent;
  std::optional<Bound> bound;
  /// The name of a reference kernel, or empty.
  std::string resembles;

  /// Without its start-up, and with the time in which its kernels ran beside those of other stages.
  double working_seconds() const {
    return gpu ? std::max(seconds - gpu->start_up_seconds, gpu->running_seconds) : seconds;
  }
};

/// A stretch of the run that one stage is charged with. Stretches are in order and apart.
struct Stretch {
  /// A place in `Profile::stages`.
  std::size_t stage = 0;
  double begin = 0;
  double end = 0;
};

struct Finding {
  std::string rule;
  /// Empty for one about the whole run.
  std::string stage;
  std::string evidence;
  std::string advice;
  double saved_seconds = 0;
  /// Of the whole run.
  double predicted_speedup = 1;
  /// Of the time from the first work of the GPU to its last, without the start-up.
  double working_speedup = absent;
  /// The line that carries the cost, and its kernel.
  std::optional<SourceLine> source;
  std::string kernel;
  /// The option of `grainpack pack` that makes the change. Empty if it takes a change of the code.
  std::string option;
};

struct Profile {
  Trace trace;
  /// In the order of their first calls.
  std::vector<StageProfile> stages;
  std::vector<Stretch> timeline;
  /// Over all stages, the longest first.
  std::vector<KernelProfile> kernels;
  /// The time that belongs to no stage.
  double outside_seconds = 0;
  /// The greatest gain first.
  std::vector<Finding> findings;

  /// Those of the trace, and how to see more.
  std::vector<std::string> remarks() const;
  /// Of the memory that was taken during the recording. Absent if none was.
  double peak_gpu_bytes() const;
  /// Null if there is none.
  const StageProfile* find(std::string_view stage) const;
};

struct HotLine {
  const KernelProfile* kernel = nullptr;
  const LineCost* line = nullptr;
};

/// The source lines with the most of the kernels' time, the hottest first.
std::vector<HotLine> hottest_lines(const Profile& profile);

/// Charges the time to stages, classifies them, and applies the rules.
Profile analyse(Trace trace);

/// Fills in the timeline, and the stages with their times and operations.
void charge_stages(Profile& profile);

/// Adds what the GPU did to the stages, and fills in the kernels.
void sum_gpu_use(Profile& profile);

/// The place of an entry, which is added if it is new.
template <class Entry>
std::size_t place_by_name(std::vector<Entry>& entries, std::string_view name) {
  const std::size_t place = std::ranges::find(entries, name, &Entry::name) - entries.begin();
  if (place == entries.size()) entries.push_back({.name = std::string(name)});
  return place;
}

}  // namespace meparalel
