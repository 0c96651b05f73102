// A host and its streams, played forward by CUDA's rules. It is the tests' oracle for what a change
// saves: they play the changed program, which the analysis never sees.
#pragma once

#include <algorithm>

#include "analysis/core/profile.hpp"

namespace meparalel::test {

class SimulatedRun {
 public:
  static constexpr double call = 4e-6;
  static constexpr double pinned_rate = 5e10;
  static constexpr double pageable_rate = 1e10;

  SimulatedRun() {
    trace_.gpu = {"a GPU", 100, 2048, 32, 65536, 200'000};
    trace_.gpu_roof = Roof{"a GPU", 1e12, 1e13, 5e12, 5e12, pinned_rate};
    trace_.allocations = {{0, 1e9}};
  }

  SimulatedRun& host(double seconds) {
    host_ += seconds;
    return *this;
  }

  SimulatedRun& kernel(std::string_view name, double seconds, int stream = 0, double blocks = 1e4) {
    queue({.name = trace_.place_of(name),
           .stream = stream,
           .blocks = blocks,
           .block_threads = 256,
           .registers = 32},
          seconds);
    return *this;
  }

  /// Gives the last kernel these counts, as shares of its time or as they are.
  SimulatedRun& counted(std::initializer_list<std::pair<Count, double>> counts) {
    Operation& launch = trace_.operations.back();
    trace_.method = Method::counters;
    launch.sample = trace_.samples.size();
    Counters& sample = trace_.samples.emplace_back();
    sample[Count::seconds] = launch.seconds();
    for (const auto& [count, value] : counts)
      sample[count] = count >= Count::occupied_seconds ? value * launch.seconds() : value;
    return *this;
  }

  /// A copy from pageable memory makes the host wait.
  SimulatedRun& copy(Action action, double bytes, std::uint64_t address, std::uint32_t content,
                     bool pageable, int stream = 0) {
    Operation& copy = queue({.action = action,
                             .name = trace_.place_of(action == Action::upload ? "up" : "down"),
                             .stream = stream,
                             .bytes = bytes,
                             .pageable = pageable,
                             .host_address = address,
                             .content = content},
                            bytes / (pageable ? pageable_rate : pinned_rate));
    if (pageable) host_ = copy.returned = copy.end + call;
    return *this;
  }

  /// For one stream or for all. A host that polls leaves no record.
  SimulatedRun& wait(std::optional<int> stream = {}, bool polls = false) {
    const double begin = host_;
    for (const auto& [number, end] : streams_) {
      if (number == stream.value_or(number)) host_ = std::max(host_, end);
    }
    host_ += call;
    if (!polls) trace_.calls.push_back({trace_.place_of("cudaStreamSynchronize"), begin, host_});
    return *this;
  }

  /// Later work in one stream waits for what another has been given so far.
  SimulatedRun& join(int stream, int other) {
    streams_[stream] = std::max(streams_[stream], streams_[other]);
    return *this;
  }

  Trace trace() const {
    SimulatedRun ended = *this;
    ended.wait();
    ended.trace_.seconds = ended.host_;
    return ended.trace_;
  }
  Profile profile() const { return analyse(trace()); }

 private:
  Operation& queue(Operation operation, double seconds) {
    operation.queued = host_;
    operation.returned = host_ += call;
    double& free = streams_[operation.stream];
    operation.begin = std::max(host_, free + 1e-6);
    operation.end = free = operation.begin + seconds;
    return trace_.operations.emplace_back(operation);
  }

  Trace trace_{.title = "simulated", .method = Method::trace, .on_gpu = true};
  double host_ = 0;
  std::map<int, double> streams_;
};

}  // namespace meparalel::test
