// The start of a frictional bed: a loose cloud of grains that just touch.
//
// The bed remembers its start. A descent with momentum would leave an even gap round each grain,
// and all would then meet late, in a denser bed than pouring or pressing gives.
#pragma once

#include "dem/job/job.hpp"
#include "dem/protocols/separation.hpp"

namespace grainpack {

/// The cloud's solid fraction. No friction jams it, and a thinner one gives no looser bed.
double cloud_fraction(const Job& job);

/// Puts all grains at random places, with their overlaps.
void scatter(PackingTrial& trial);

/// Pushes the grains apart, with no friction and little momentum.
struct Untangle {
  Loosen loosen;
  int steps = 0;

  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive) {
    loosen.exchange(archive);
    archive("stage.steps", steps);
  }
};

}  // namespace grainpack
