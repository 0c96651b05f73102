// Under the real gravity, a light clump would need a million sweeps to cross a void. So the clumps
// that are falling get a weight that makes them soft and quick, while all others are held still.
// That weight then eases down to their own.
#pragma once

#include "dem/protocols/trial.hpp"

namespace grainpack {

struct DropLooseClumps {
  /// Of the bed, while the loading has the loose clumps' own. 0 before and after.
  double bed_strain = 0;
  int steps = 0;
  /// When it was last looked at.
  double cost = 0;
  bool is_easing = false;

  /// The forces have been evaluated since the last step.
  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive) {
    archive("drop.bed_strain", bed_strain);
    archive("drop.steps", steps);
    archive("drop.cost", cost);
    archive("drop.is_easing", is_easing);
  }
};

}  // namespace grainpack
