// A run between two steps. docs/checkpoints.md has its file format.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dem/model/errors.hpp"
#include "dem/model/grain.hpp"

namespace grainpack {

/// Numbers by name, so that a later version can add some and drop others.
struct NamedValues {
  std::map<std::string, double, std::less<>> numbers;

  template <class T>
  void put(std::string_view name, const T& value) {
    numbers.emplace(name, static_cast<double>(value));
  }

  /// Leaves `value` alone if the name is missing.
  template <class T>
  void get(std::string_view name, T& value) const {
    const auto found = numbers.find(name);
    if (found == numbers.end()) return;
    // Every whole number that is kept is a count.
    const double most = std::min(static_cast<double>(std::numeric_limits<T>::max()), 0x1p62);
    value = static_cast<T>(std::is_integral_v<T> ? std::clamp(found->second, 0.0, most)
                                                 : found->second);
  }

  bool operator==(const NamedValues&) const = default;
};

/// Pair lists, forces and the linear model are not here: they are derived again.
struct Checkpoint {
  /// A function of the protocol that is under way, the part of it that is, and its variables.
  struct Call {
    std::string name;
    std::string part;
    NamedValues values;

    bool operator==(const Call&) const = default;
  };

  /// From the outermost in.
  std::vector<Call> calls;
  /// Of the plan, the bed, the load, the step solver and the run.
  NamedValues values;

  /// These four have one entry per grain, in the solver's order.
  std::vector<Grain> grains;
  /// As the last search for pairs saw them.
  std::vector<Grain> searched;
  /// Places among the plan's sizes, largest first.
  std::vector<std::uint32_t> ranks;
  /// Of x, y, z and the radius. Empty if the solver keeps none.
  std::vector<std::array<float, 4>> momentum;

  /// The factors of the sizes and of the last length, for each change since that search.
  std::vector<std::array<double, 2>> scalings;
  /// After each LM iteration so far.
  std::vector<double> costs;

  bool operator==(const Checkpoint&) const = default;
};

/// Where a run's checkpoints go, and come from.
class CheckpointStore {
 public:
  virtual ~CheckpointStore() = default;

  /// The checkpoint to go on from, if any. It is asked for once.
  virtual std::optional<Checkpoint> take() = 0;
  /// Whether it is time for another. Asked between steps.
  virtual bool due() = 0;
  /// With `last`, the run stops after this.
  virtual void save(const Checkpoint& checkpoint, bool last) = 0;
  /// The error which says that the checkpoint taken is of no use, and why.
  virtual InputError refusal(std::string_view cause) const = 0;
};

}  // namespace grainpack
