#pragma once

#include "dem/packing/loaded/relaxation.hpp"

namespace grainpack {

/// Keeps a bed under a constant mean stress. After each LM step it makes the Newton step of one
/// more unknown: the common size factor, or the container's last length if that is `auto`.
class Press final : public Relaxation {
 public:
  /// Contacts follow Hertz's law if the job has a stress, and are linear springs if not.
  Press(Attempt& attempt, double first_strain);

  /// The strain that the job's stress gives.
  double final_strain() const;
  /// From now on, the strain follows `final_strain`, which changes with the bed's volume.
  void hold_final_strain() { holding_ = true; }

 private:
  void adjust() override;
  bool on_target() const override;
  double wanted_virial() const;

  bool holding_ = false;
};

}  // namespace grainpack
