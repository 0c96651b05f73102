#pragma once

#include <stdexcept>

namespace grainpack {

/// The user's input is wrong. The message gives place, value and remedy. Exit status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The job is well formed, but no such packing was found. The message gives what can be reached.
/// Exit status 3.
class Unreachable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The job's time limit passed. Exit status 4.
class TimeLimit : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace grainpack
