// The search for voids that can take a new grain.
#pragma once

#include "dem/system/random_start.hpp"

namespace grainpack {

/// The grains and walls that are nearest to a point. A wall is a plane here.
class Surroundings {
 public:
  LM_HOST_DEVICE Surroundings(const RandomPlaces& places, Vec3 point, double reach) {
    places.walls.for_each_near(point, reach, [&](const WallContact& wall) {
      keep({wall.normal, -wall.distance, true}, wall.distance);
    });
    const GrainGrid& grid = places.grid;
    const auto scan = [&](Index begin, Index end, Image image) {
      const Vec3 from = point - image.shift(grid.domain.extent());
      for (Index j = begin; j < end; ++j) {
        const Grain other = places.others[j];
        const Vec3 offset = other.position - from;
        const double most = reach + other.radius;
        if (dot(offset, offset) < most * most) {
          keep({offset, other.radius, false}, norm(offset) - other.radius);
        }
      }
    };
    for (int c = 0; c < grid.classes.size; ++c) {
      grid.for_each_run(c, point, reach + grid.classes[c].largest_radius, scan);
    }
  }

  /// The room at an offset from the point, up to `most`, and the shift that would ease the
  /// overlaps of a grain of radius `wanted` there.
  LM_HOST_DEVICE double room(Vec3 offset, double most, double wanted, Vec3& shift) const {
    Vec3 push;
    int touching = 0;
    for (int k = 0; k < count_; ++k) {
      const Obstacle& obstacle = obstacles_[k];
      const Vec3 apart = obstacle.flat ? obstacle.place : offset - obstacle.place;
      const double length = obstacle.flat ? 1 : norm(apart);
      const double gap = (obstacle.flat ? dot(offset, apart) : length) - obstacle.radius;
      most = std::min(most, gap);
      if (gap >= wanted || length == 0) continue;
      push = push + (wanted - gap) / length * apart;
      ++touching;
    }
    shift = 2.0 / std::max(touching + 1, 3) * push;
    return most;
  }

 private:
  /// More than can touch a grain in a void of the size that is searched for.
  static constexpr int capacity = 16;

  struct Obstacle {
    /// The centre from the point, or a plane's normal.
    Vec3 place;
    double radius;
    bool flat;
  };

  LM_HOST_DEVICE void keep(const Obstacle& obstacle, double gap) {
    int slot = count_;
    if (count_ < capacity) {
      ++count_;
    } else {
      slot = 0;
      for (int k = 1; k < capacity; ++k) slot = gaps_[k] > gaps_[slot] ? k : slot;
      if (gaps_[slot] <= gap) return;
    }
    obstacles_[slot] = obstacle;
    gaps_[slot] = gap;
  }

  std::array<Obstacle, capacity> obstacles_;
  std::array<double, capacity> gaps_;
  int count_ = 0;
};

/// Lets a random point climb to the middle of its void, and finds the grain that fits there.
struct ProbeVoid {
  /// At each climb, the point shifts as a grain would that is a little too large for its room.
  static constexpr int climbs = 12;
  static constexpr double oversize = 1.15;

  RandomPlaces places;
  /// The least and the most room that counts.
  double least_radius;
  double most_radius;
  View<Grain> found;
  /// 1 where a grain was found.
  View<std::uint32_t> kept;

  LM_HOST_DEVICE void operator()(Index i) const {
    kept[i] = 0;
    Vec3 point = places.random_point({.tag = static_cast<std::uint64_t>(i)}, least_radius);
    if (!places.is_clear(point, least_radius / 4)) return;

    const Surroundings near(places, point, 2 * most_radius);
    Vec3 offset;
    Vec3 shift;
    double room = 0;
    for (int climb = 0; climb < climbs; ++climb) {
      offset = offset + shift;
      if (norm(offset) > most_radius) offset = most_radius / norm(offset) * offset;
      room = near.room(offset, most_radius, oversize * std::max(room, least_radius), shift);
    }
    if (room < least_radius) return;

    // Some obstacles were left out, or taken to be flat, so the room is measured again.
    point = places.grid.domain.wrap(point + offset);
    room = Surroundings(places, point, most_radius).room({}, most_radius, 0, shift);
    if (room < least_radius || !places.is_clear(point, least_radius / 4)) return;
    found[i] = Grain{point, room};
    kept[i] = 1;
  }
};

/// Of candidates that overlap, only the largest stays.
struct KeepLargest {
  View<const Grain> candidates;
  PairList pairs;
  View<std::uint32_t> kept;

  LM_HOST_DEVICE void operator()(Index i) const {
    kept[i] = beaten_in(pairs.earlier, i) || beaten_in(pairs.later, i) ? 0 : 1;
  }

 private:
  LM_HOST_DEVICE bool beaten_in(const NeighborRows& rows, Index i) const {
    for (Index k = 0; k < rows.size(i); ++k) {
      const Index j = rows.at(i, k).grain();
      const double excess = candidates[j].radius - candidates[i].radius;
      if (excess > 0 || (excess == 0 && j < i)) return true;
    }
    return false;
  }
};

/// Gathers the grains whose row, by `start`, is not empty.
struct CompactGrains {
  View<const Grain> from;
  View<const std::uint32_t> start;
  View<Grain> to;
  double least_radius;

  LM_HOST_DEVICE void operator()(Index i) const {
    if (start[i] == start[i + 1]) return;
    to[start[i]] = Grain{from[i].position, std::max(from[i].radius, least_radius)};
  }
};

/// The step that shrinks each grain by its own deepest strain, which leaves no overlap.
struct ShrinkApart {
  Contacts contacts;
  /// Against rounding.
  double margin;
  View<GrainStep> step;

  LM_HOST_DEVICE void operator()(Index i) const {
    double strain = 0;
    contacts.for_each(i, 0, contacts.row_size(i), 0, [&](const Contact& contact) {
      strain = std::max(strain, contact.overlap / contact.span);
    });
    step[i] = GrainStep{0, 0, 0, -strain * contacts.grains[i].radius - margin};
  }
};

}  // namespace grainpack
