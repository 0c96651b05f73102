// The random start of a bed that processes share.
//
// Only the owner of a region knows the grains in it. So a grain that draws a point in another
// region travels there, and goes on drawing from where it had got to. It ends in the very place
// that one process would have given it, and so the start bears no trace of the regions.
#pragma once

#include "dem/system/random_start.hpp"
#include "dem/system/shared/partition_kernels.hpp"

namespace grainpack {

struct Traveller {
  Seeker seeker;
  /// The process and the row that wait for its place.
  std::uint32_t home;
  std::uint32_t row;
};

/// For some rows of a system.
struct MakeTravellers {
  RandomPlaces places;
  View<const std::uint32_t> rows;
  View<const Grain> grains;
  View<const std::uint64_t> tags;
  std::uint32_t home;
  View<Traveller> travellers;

  LM_HOST_DEVICE void operator()(Index k) const {
    const std::uint32_t row = rows[k];
    travellers[k] = {places.seeker(tags[row], row, grains[row].radius), home, row};
  }
};

/// For the grains of a sample from the first, at intervals.
struct MakeFirstTravellers {
  RandomPlaces places;
  Index first;
  Index stride;
  View<const double> radii;
  View<const std::uint64_t> tags;
  std::uint32_t home;
  View<Traveller> travellers;

  LM_HOST_DEVICE void operator()(Index k) const {
    const Index rank = first + k * stride;
    travellers[k] = {places.seeker(tags[rank], rank, radii[rank]), home,
                     static_cast<std::uint32_t>(k)};
  }
};

/// Returns 1 for a traveller that has come home without a place.
struct Seek {
  RandomPlaces places;
  /// If not 0, a grain seeks a place that is wholly clear, at up to so many.
  std::uint32_t attempts;
  std::uint32_t rank;
  View<Traveller> travellers;
  View<Grain> found;

  LM_HOST_DEVICE Index operator()(Index k) const {
    Traveller traveller = travellers[k];
    Seeker& seeker = traveller.seeker;
    if (seeker.status == Seeker::Status::seeking) {
      attempts > 0 ? places.find_clear_place(seeker, attempts) : places.place(seeker);
      travellers[k] = traveller;
    }
    if (traveller.home != rank) return 0;
    if (seeker.status == Seeker::Status::placed) found[traveller.row] = seeker.grain;
    return seeker.status == Seeker::Status::failed ? 1 : 0;
  }
};

/// Lists the travellers that have farther to go.
struct NextStops {
  View<const Traveller> travellers;
  Subdomains regions;
  std::uint32_t rank;

  template <class Visit>
  LM_HOST_DEVICE void operator()(Index k, Visit visit) const {
    const Traveller& traveller = travellers[k];
    if (traveller.seeker.status == Seeker::Status::seeking) {
      visit(k, regions.owner_of(traveller.seeker.grain.position));
    } else if (traveller.home != rank) {
      visit(k, traveller.home);
    }
  }
};

/// Lists the own rows that have a 1.
struct MarkedRows {
  View<const std::uint8_t> marks;
  lm::Ghosts ghosts;

  template <class Visit>
  LM_HOST_DEVICE void operator()(Index row, Visit visit) const {
    if (marks[row] != 0 && !ghosts.has(row)) visit(row, 0);
  }
};

struct MarkStuck {
  RelocateGrains relocation;
  View<std::uint8_t> marks;

  LM_HOST_DEVICE void operator()(Index row) const {
    marks[row] = relocation.is_chosen(row) ? 1 : 0;
  }
};

/// Collective. Puts each traveller that finds a place in its row of `grains`, and returns how many
/// of all processes found none. `attempts` is as in `Seek`.
Index seek_places(lm::Executor& exec, lm::Communicator& processes, const RandomPlaces& places,
                  const Subdomains& regions, std::uint32_t attempts,
                  lm::Buffer<Traveller> travellers, View<Grain> grains);

}  // namespace grainpack
