// Random sequential addition (Widom, 1966), in rounds that run in parallel. Of two grains that
// overlap, the one with the higher id counts as added later, and draws another place.
#pragma once

#include "dem/system/random_start.hpp"

namespace grainpack {

/// Marks the grains that overlap a wall or a grain that was added before them, and returns 1 for
/// each.
struct FindMisplaced {
  Contacts contacts;
  Tags tags;
  View<std::uint8_t> misplaced;

  LM_HOST_DEVICE Index operator()(Index i) const {
    bool clashes = false;
    contacts.for_each(i, 0, contacts.row_size(i), 0, [&](const Contact& contact) {
      clashes =
          clashes || (contact.violated && (contact.at_wall() || tags[contact.other] < tags[i]));
    });
    misplaced[i] = clashes ? 1 : 0;
    return misplaced[i];
  }
};

/// Draws places for a misplaced grain until one is clear of all that stay. Returns 1 if none was.
struct DrawClearPlace {
  /// Its `absent` grains are the misplaced ones.
  RandomPlaces places;
  Tags tags;
  std::uint32_t attempts;
  View<GrainStep> step;

  LM_HOST_DEVICE Index operator()(Index i) const {
    step[i] = {};
    if (places.absent[i] == 0) return 0;
    const Grain grain = places.others[i];
    Seeker seeker = places.seeker(tags[i], tags.ids[i], grain.radius);
    places.find_clear_place(seeker, attempts);
    if (seeker.status != Seeker::Status::placed) return 1;
    const Vec3 way = seeker.grain.position - grain.position;
    step[i] = {way.x, way.y, way.z};
    return 0;
  }
};

}  // namespace grainpack
