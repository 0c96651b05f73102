#pragma once

#include <set>
#include <sstream>

#include "dem/io/checkpoint/encoding.hpp"
#include "dem/protocols/generate.hpp"

namespace grainpack::test {

struct Stopped {};

/// Keeps the last checkpoint as the bytes of a file.
struct MemoryStore final : CheckpointStore {
  std::optional<Checkpoint> take() override {
    if (bytes.empty()) return std::nullopt;
    std::istringstream in(bytes);
    Checkpoint checkpoint = read_checkpoint(in, bytes.size()).checkpoint;
    edit(checkpoint);
    return checkpoint;
  }

  bool due() override { return always_due || stops_at_each_save; }

  void save(const Checkpoint& checkpoint, bool) override {
    std::ostringstream out;
    write_checkpoint(out, {}, checkpoint);
    bytes = out.str();
    stages.insert(checkpoint.stage);
    if (stops_at_each_save) throw Stopped();
  }

  InputError refusal(std::string_view cause) const override {
    return InputError(std::string(cause));
  }

  std::string bytes;
  bool always_due = false;
  bool stops_at_each_save = false;
  std::set<std::string> stages;
  std::function<void(Checkpoint&)> edit = [](Checkpoint&) {};
};

/// Goes on from the store's checkpoint. Nothing if the run was stopped again, after so many steps.
inline std::optional<Generated> go_on(const Job& job, lm::Executor& exec, MemoryStore& store,
                                      int steps) {
  const auto count_down = [&](double) {
    if (--steps == 0) throw Stopped();
  };
  try {
    return generate(job, exec, {.progress = count_down, .checkpoints = &store});
  } catch (const Stopped&) {
    return std::nullopt;
  }
}

}  // namespace grainpack::test
