// A state is made by a protocol: a list of stages, which reads as its recipe.
//
// A stage never loops over steps. Each time it is asked to `advance`, it looks at the bed, and
// either sets some steps going and returns true, or returns false because it is done. One loop, in
// protocol.cpp, makes the steps, and saves and stops between them. So a checkpoint needs only the
// stage's name and its few variables, and nothing of any call stack.
#pragma once

#include <any>

#include "dem/protocols/job_rules.hpp"
#include "dem/protocols/trial.hpp"

namespace grainpack {

class Stage {
 public:
  /// `Work` has `bool advance(PackingTrial&)`, and `void exchange(const Archive&)` for its
  /// variables. The name is unique within a protocol, and part of the checkpoint format.
  template <class Work>
  Stage(std::string_view name, Work work) : name_(name), work_(std::move(work)) {
    advance_ = [](std::any& any, PackingTrial& trial) {
      return std::any_cast<Work&>(any).advance(trial);
    };
    exchange_ = [](std::any& any, const Archive& archive) {
      std::any_cast<Work&>(any).exchange(archive);
    };
  }

  std::string_view name() const { return name_; }
  bool advance(PackingTrial& trial) { return advance_(work_, trial); }
  void exchange(const Archive& archive) { exchange_(work_, archive); }

 private:
  std::string_view name_;
  std::any work_;
  bool (*advance_)(std::any&, PackingTrial&);
  void (*exchange_)(std::any&, const Archive&);
};

/// A stage that does one thing, and waits for any steps that this sets going.
struct Once {
  std::function<void(PackingTrial&)> action;
  bool done = false;

  bool advance(PackingTrial& trial) {
    if (std::exchange(done, true)) return false;
    action(trial);
    return true;
  }
  void exchange(const Archive& archive) { archive("stage.done", done); }
};

struct Protocol {
  /// By the last of them, the trial has ended: with a packing, or for a fresh start.
  std::vector<Stage> stages;
  LoadControl control;
  /// If set, this is called once the stages throw Unreachable, or end without ending the trial. It
  /// gives the context another route, or throws.
  void (*take_next_route)(RunContext&) = nullptr;
};

/// All that is particular to a state, beyond its traits.
struct StateRecipe {
  /// For the next trial. May throw.
  Protocol (*protocol)(const RunContext& context);
  /// Throws InputError if the job does not go with the state.
  void (*check)(const Job& job) = [](const Job&) {};
  /// How much denser than a jammed bed the grains are placed, by the spread of their sizes.
  double (*extra_fraction)(double spread) = [](double) { return 0.0; };
};

#define GRAINPACK_DECLARE_RECIPE(state, ...) StateRecipe state##_recipe();
GRAINPACK_STATES(GRAINPACK_DECLARE_RECIPE)
StateRecipe recipe_of(State state);

/// Makes trials until one ends with a packing, from the context's checkpoint if it has one.
/// Throws Unreachable.
Packing run_protocol(RunContext& context);

}  // namespace grainpack
