#pragma once

#include "dem/protocols/friction/stress_servo.hpp"

namespace grainpack {

/// Takes a consolidated bed to the stress of each axis, and then to rest. That ends the trial.
struct BringToRest {
  StressServo servo;
  bool was_eased = false;
  bool is_dense = false;
  bool is_resting = false;
  Vec3 lengths_before;
  double fraction_before = 0;
  int steps = 0;
  /// Since the bed last moved.
  double held_fraction = 1;
  int held_steps = 0;

  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive);

 private:
  bool choose_friction(PackingTrial& trial, double error) const;
  bool stop_trimming(PackingTrial& trial);
  bool begin(PackingTrial& trial);
  bool give_up(PackingTrial& trial) const;
  void finish(PackingTrial& trial) const;
};

}  // namespace grainpack
