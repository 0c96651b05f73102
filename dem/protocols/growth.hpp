// The start of a bed whose grains are not spheres.
//
// Bodies that were put at random places at their true sizes could lie threaded, or one inside
// another, and no step would part them. So their bounding spheres are placed first, small enough to
// come apart easily. The bodies then grow, and wait whenever an overlap gets deep.
#pragma once

#include "dem/protocols/trial.hpp"

namespace grainpack {

/// The factor, of at most 1, at which the bodies' bounding spheres come apart easily.
double room_for_bounding_spheres(const Job& job, const InitialSample& sample,
                                 const Container& container);

/// Does nothing for spheres.
struct GrowBodies {
  /// The factor that the sizes are to reach, and what the cell is first stretched by.
  Scaling (*choose_target)(PackingTrial&) = [](PackingTrial&) { return Scaling{}; };
  int steps = 0;
  int waits = 0;
  double earlier_cost = 0;

  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive) {
    archive("stage.steps", steps);
    archive("stage.waits", waits);
    archive("stage.earlier_cost", earlier_cost);
  }
};

}  // namespace grainpack
