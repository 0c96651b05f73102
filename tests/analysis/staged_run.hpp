// Traces with known contents, for the tests of what is made of a profile.
#pragma once

#include "analysis/core/profile.hpp"

namespace meparalel::test {

/// Each call adds to the end of the run. The roofs are 1 TB/s and 10 Top/s.
struct StagedRun {
  Trace trace{.title = "made up", .host_roof = Roof{"a CPU", 1e12, 1e13, 5e12, 5e12}};

  StagedRun& stage(std::string_view name, double seconds, lm::Work work = {}, int calls = 1) {
    for (int call = 0; call < calls; ++call) {
      const double begin = trace.seconds;
      trace.seconds += seconds / calls;
      trace.spans.push_back(
          {trace.place_of(name), begin, trace.seconds, {work.bytes / calls, work.flops / calls}});
    }
    return *this;
  }

  StagedRun& on_gpu(std::string_view name, double seconds, Action action = Action::kernel) {
    trace.on_gpu = true;
    if (trace.method == Method::timers) trace.method = Method::trace;
    trace.gpu = {"a GPU", 100, 2048, 32, 65536, 200'000};
    trace.gpu_roof = Roof{"a GPU", 1e12, 1e13, 5e12, 5e12, 5e10};
    const double begin = trace.seconds;
    trace.seconds += seconds;
    trace.operations.push_back({.action = action,
                                .name = trace.place_of(name),
                                .queued = begin,
                                .returned = begin,
                                .begin = begin,
                                .end = trace.seconds,
                                .blocks = 1e5,
                                .block_threads = 256});
    return *this;
  }

  /// A kernel of one second, with these counts and no others.
  StagedRun& counted(std::string_view name,
                     std::initializer_list<std::pair<Count, double>> counts) {
    on_gpu(name, 1);
    trace.method = Method::counters;
    trace.operations.back().sample = trace.samples.size();
    Counters& sample = trace.samples.emplace_back();
    sample[Count::seconds] = 1;
    for (const auto& [count, value] : counts) sample[count] = value;
    return *this;
  }

  StagedRun& wait(double seconds) {
    trace.seconds += seconds;
    return *this;
  }

  Profile profile() const { return analyse(trace); }
};

}  // namespace meparalel::test
