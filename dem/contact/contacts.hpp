// The geometry of contacts, between grains and with walls. Their overlaps are the residuals of the
// minimisation. Kernels find them anew from the pair list at each use, and store none: that costs
// less than the memory traffic would.
#pragma once

#include <bit>

#include "dem/contact/batch_view.hpp"
#include "dem/geometry/walls.hpp"
#include "dem/neighbors/pair_list.hpp"

namespace grainpack {

struct Contact {
  /// The other grain and its periodic image, or else the wall.
  Index other = -1;
  Image image;
  int wall = WallId::none;
  /// Of the inflated grains. Negative across a gap.
  double overlap;
  /// The direction in which the grain escapes: minus the overlap's gradient in its position.
  Vec3 normal;
  /// Proportional to size, so that large and small grains under one pressure have one strain.
  double weight;
  /// The distance at which the grains would touch, without inflation.
  double span;
  /// Whether the grains overlap without inflation too.
  bool violated;
  /// In the grain's row. 0 at a wall.
  Index place = 0;

  LM_HOST_DEVICE bool at_wall() const { return other < 0; }
};

struct Contacts {
  View<const Grain> grains;
  PairList pairs;
  Walls walls;
  /// The most walls that a grain can meet, or 0 if none is within its reach.
  View<const std::uint8_t> wall_count;
  /// What a grain keeps from the walls, beyond its radius.
  double wall_clearance;
  /// Contacts see radii this much too large. The minimisation can then end when the true grains
  /// are apart, long before it converges.
  double inflation;
  /// Keeps the weights near 1, whatever the unit.
  double weight_per_radius;
  /// A grain that just fits between two walls is only drawn to the middle, and is not pressed by
  /// both, across the first so many axes.
  int sparing_axes = 3;
  BatchView batches{};

  /// The weight of a typical contact of grain i.
  LM_HOST_DEVICE double scale(Index i) const { return weight_per_radius * grains[i].radius; }

  /// A grain's row lists its walls, then its earlier neighbours, then its later ones.
  LM_HOST_DEVICE Index row_size(Index i) const { return own_size(i) + pairs.later.size(i); }
  /// Up to here, the rows of all grains together hold each contact once.
  LM_HOST_DEVICE Index own_size(Index i) const { return wall_count[i] + pairs.earlier.size(i); }

  /// Calls `visit(residual)` for those among places [first, last) of grain i's row whose gap is
  /// under `near` times their span. The walls, which are few, all count as place 0.
  template <bool WithMesh = true, class Visit>
  LM_HOST_DEVICE void for_each(Index i, Index first, Index last, double near, Visit visit) const {
    const Grain own = grains[i];
    const Index wall_places = wall_count[i];
    if (first == 0 && wall_places > 0) {
      const auto visit_wall = [&](const WallContact& wall) { visit(at_wall(own, wall)); };
      if constexpr (WithMesh) {
        walls.for_each_near(own.position, wall_reach(own, near), visit_wall);
      } else {
        walls.for_each_plain_wall(own.position, wall_reach(own, near), visit_wall);
      }
    }

    // One loop, as a grain with many earlier neighbours has few later ones, and a GPU's threads
    // wait for the longest in each loop.
    const Index later_from = own_size(i);
    const Index earlier_shift = pairs.earlier.start[i] - wall_places;
    const Index later_shift = last > later_from ? pairs.later.start[i] - later_from : 0;
    const Index end = last > later_from ? std::min(last, row_size(i)) : last;
    const auto neighbor = [&](Index k) {
      return Neighbor{*(k < later_from ? pairs.earlier.entries.data + (earlier_shift + k)
                                       : pairs.later.entries.data + (later_shift + k))};
    };
    if constexpr (lm::on_device) {
      for (Index k = std::max(first, wall_places); k < end; ++k)
        visit_pair(i, own, neighbor(k), k, near, visit);
    } else {
      // A CPU cannot predict which pairs are near, so it first marks them without a branch.
      constexpr Index marks_each = 64;
      for (Index from = std::max(first, wall_places); from < end; from += marks_each) {
        std::uint64_t marks = 0;
        for (Index k = from; k < std::min(end, from + marks_each); ++k)
          marks |= std::uint64_t{is_near(own, neighbor(k), near)} << (k - from);
        for (; marks != 0; marks &= marks - 1) {
          const Index k = from + std::countr_zero(marks);
          visit_pair(i, own, neighbor(k), k, near, visit);
        }
      }
    }
  }

  /// Over all grains, this calls `visit(residual)` once for each overlap.
  template <class Visit>
  LM_HOST_DEVICE void for_each_overlap(Index i, Visit visit) const {
    for_each(i, 0, own_size(i), 0, visit);
  }

  /// Of grain i with another, or with a wall if `other` is negative. A fixed grain is a wall with
  /// the force of a pair.
  LM_HOST_DEVICE BatchPair material(Index i, Index other, int wall = WallId::none) const {
    if (!batches.any()) return {};
    const ObstacleNode* fixed = other < 0 ? walls.fixed_grain(wall) : nullptr;
    const int kind = other >= 0 ? batches.kind_of(other) : fixed != nullptr ? fixed->batch + 1 : 0;
    BatchPair pair = batches.pairs[batches.kind_of(i) * batches.kinds() + kind];
    if (fixed != nullptr)
      pair.modulus *= std::sqrt(fixed->radius / (fixed->radius + grains[i].radius)) / 2;
    return pair;
  }

  LM_HOST_DEVICE double wall_reach(const Grain& own, double near) const {
    return (1 + inflation + near) * (own.radius + wall_clearance);
  }

  LM_HOST_DEVICE Contact at_wall(const Grain& own, const WallContact& wall) const {
    const double span = own.radius + wall_clearance;
    const double room = WallId::axis_across(wall.wall) < sparing_axes
                            ? wall.room
                            : std::numeric_limits<double>::infinity();
    return {.wall = wall.wall,
            .overlap = std::min((1 + inflation) * span, room) - wall.distance,
            .normal = wall.normal,
            .weight = weight_per_radius * own.radius,
            .span = span,
            .violated = wall.distance < std::min(span, room)};
  }

 private:
  LM_HOST_DEVICE bool is_near(const Grain& own, Neighbor neighbor, double near) const {
    const Grain& other = grains[neighbor.grain()];
    const Vec3 apart = pairs.separation(own, other, neighbor.image());
    const double reach = (1 + inflation + near) * (own.radius + other.radius);
    return !(dot(apart, apart) >= reach * reach);
  }

  template <class Visit>
  LM_HOST_DEVICE void visit_pair(Index i, const Grain& own, Neighbor neighbor, Index place,
                                 double near, Visit& visit) const {
    const Index j = neighbor.grain();
    const Grain other = grains[j];
    const Vec3 apart = pairs.separation(own, other, neighbor.image());
    const double span = own.radius + other.radius;
    const double reach = (1 + inflation + near) * span;
    const double squared = dot(apart, apart);
    // No motion changes a grain's distance from its own image.
    if (squared >= reach * reach || j == i) return;
    const double distance = std::sqrt(squared);
    visit(
        Contact{.other = j,
                .image = neighbor.image(),
                .overlap = (1 + inflation) * span - distance,
                .normal = distance > 0 ? (1 / distance) * apart : (i < j ? 1 : -1) * unit_vector(0),
                .weight = 2 * weight_per_radius * (own.radius * other.radius) / span,
                .span = span,
                .violated = distance < span,
                .place = place});
  }
};

}  // namespace grainpack
