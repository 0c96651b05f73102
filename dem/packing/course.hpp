// How a protocol of nested loops stops between two steps, and finds its way back there.
//
// Each function on the way to a step has a `Phase`, which keeps its variables and knows which of
// its parts is under way. To resume, the protocol is called from the top. Variables take their
// saved values, finished parts are passed over, and nothing may change the bed until the step is
// reached. The model is restored only there, so whatever is computed from it must be kept.
#pragma once

#include <variant>

#include "dem/job/checkpoint.hpp"

namespace grainpack {

class Phase;

/// The phases of a run that are under way.
class Course {
 public:
  /// Without a store, the run neither resumes nor saves.
  explicit Course(CheckpointStore* store);

  CheckpointStore* store() const { return store_; }
  /// While the run is on its way back to where it stopped, its checkpoint. Else null.
  const Checkpoint* saved() const { return saved_ ? &*saved_ : nullptr; }
  /// Ends the way back. Throws InputError if the run stopped somewhere else.
  void arrive();
  /// Throws InputError if the run is still on its way back.
  void check_arrived() const;

  std::vector<Checkpoint::Call> calls() const;

 private:
  friend class Phase;

  [[noreturn]] void lose_way() const;

  CheckpointStore* store_;
  std::optional<Checkpoint> saved_;
  /// How many of the saved calls have been entered again.
  std::size_t retraced_ = 0;
  std::vector<const Phase*> phases_;
};

/// One call of a protocol's function. All names are literals, and part of the checkpoint format.
class Phase {
 public:
  Phase(Course& course, std::string_view name);
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase() { course_.phases_.pop_back(); }

  bool resuming() const { return course_.saved() != nullptr; }

  /// Declares a variable that outlasts a stop.
  template <class T>
  T& keep(std::string_view name, T value) {
    if (resuming()) saved().values.get(name, value);
    return std::get<T>(kept_[name] = value);
  }

  /// Whether to do the part of this name. False only on the way back to another part.
  bool due(std::string_view part);
  /// A loop's condition, which on the way back is known to have held.
  bool goes_on(bool condition) const { return resuming() || condition; }

  Checkpoint::Call call() const;

 private:
  const Checkpoint::Call& saved() const { return course_.saved()->calls[depth_]; }

  Course& course_;
  std::size_t depth_;
  std::string_view name_;
  std::string_view part_;
  std::map<std::string_view, std::variant<bool, int, Index, double>> kept_;
};

}  // namespace grainpack
