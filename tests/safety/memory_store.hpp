#pragma once

#include <set>
#include <sstream>

#include "dem/io/checkpoint/encoding.hpp"
#include "dem/packing/generate.hpp"

namespace grainpack::test {

/// Keeps the last checkpoint as the bytes of a file.
struct MemoryStore final : CheckpointStore {
  std::optional<Checkpoint> take() override {
    if (bytes.empty()) return std::nullopt;
    std::istringstream in(bytes);
    Checkpoint checkpoint = read_checkpoint(in, bytes.size()).second;
    edit(checkpoint);
    return checkpoint;
  }

  bool due() override { return always_due; }

  void save(const Checkpoint& checkpoint, bool) override {
    std::ostringstream out;
    write_checkpoint(out, {}, checkpoint);
    bytes = out.str();
    for (const Checkpoint::Call& call : checkpoint.calls) {
      parts.insert(call.name + ":" + call.part);
    }
  }

  InputError refusal(std::string_view cause) const override {
    return InputError(std::string(cause));
  }

  std::string bytes;
  bool always_due = false;
  std::set<std::string> parts;
  std::function<void(Checkpoint&)> edit = [](Checkpoint&) {};
};

/// Goes on from the store's checkpoint. Nothing if the run was stopped again, after so many steps.
inline std::optional<Generated> go_on(const Job& job, lm::Executor& exec, MemoryStore& store,
                                      int steps) {
  struct Stopped {};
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
