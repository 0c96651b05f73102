#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace grainpack {

/// The user's input is wrong. The message gives place, value and remedy. Exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the message of an `Unreachable` says can be reached. What it does not say is empty.
struct Estimate {
  /// The density to ask for, in three ways. Each is rounded by itself, as in the message.
  std::optional<double> solid_fraction = {};
  std::optional<double> porosity = {};
  std::optional<double> void_ratio = {};
  /// The layer that this density is for, counted from 1.
  std::optional<int> layer = {};
  /// The number of grains to ask for.
  std::optional<std::int64_t> count = {};
  /// About the solid fraction at which the grains jam, which is too much to ask for.
  std::optional<double> jamming_fraction = {};
  /// The least and the most at which grains with friction are at rest.
  std::optional<std::array<double, 2>> solid_fraction_range = {};
  /// Of a settled bed that missed the height asked for, in the job's unit.
  std::optional<double> height = {};

  /// The changes to the job that the message advises, by the options' long names. `std::monostate`
  /// leaves an option out.
  using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;
  std::vector<std::pair<std::string, Value>> options = {};
};

/// The job is well formed, but no such packing was found. The message gives what can be reached.
/// Exit status 3.
class Unreachable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Unreachable(const std::string& message, Estimate estimate)
      : std::runtime_error(message),
        estimate_(std::make_shared<const Estimate>(std::move(estimate))) {}

  const Estimate& estimate() const {
    static const Estimate none;
    return estimate_ ? *estimate_ : none;
  }

 private:
  /// Shared, so that a copy of the exception cannot throw.
  std::shared_ptr<const Estimate> estimate_;
};

/// The job's time limit passed. Exit status 4.
class TimeLimit : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace grainpack
