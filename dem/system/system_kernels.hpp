// The kernels that move the grains of a particle system.
#pragma once

#include "dem/contact/contacts.hpp"
#include "lm_optimizer/sparse/terms.hpp"

namespace grainpack {

LM_HOST_DEVICE inline lm::Vector3<float> in_single(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}
LM_HOST_DEVICE inline Vec3 in_double(const lm::Vector3<float>& v) { return {v.x, v.y, v.z}; }

/// Picks a random start.
struct Seed {
  std::uint64_t value = 1;
  /// Counts the fresh starts of one job.
  std::uint32_t start = 0;
  /// Counts the times that stuck grains were given new places since that start.
  std::uint32_t round = 0;
};

/// What a row is known by throughout a run. Where processes share a bed, an id is only a place in
/// one process's tables, and the rows have tags of 64 bits too.
struct Tags {
  View<const std::uint32_t> ids;
  View<const std::uint64_t> shared{};

  LM_HOST_DEVICE std::uint64_t operator[](Index row) const {
    return shared.size > 0 ? shared[row] : ids[row];
  }
};

struct CountWalls {
  View<const Grain> grains;
  Walls walls;
  double wall_clearance;
  double reach_factor;
  View<std::uint8_t> wall_count;

  LM_HOST_DEVICE double reach(Index i) const {
    return reach_factor * (grains[i].radius + wall_clearance);
  }

  LM_HOST_DEVICE void operator()(Index i) const { count(i, walls); }

  /// `searched` may lack walls that are known to be out of reach.
  LM_HOST_DEVICE void count(Index i, const Walls& searched) const {
    bool near = false;
    searched.for_each_near(grains[i].position, reach(i), [&](const WallContact&) { near = true; });
    wall_count[i] = near ? walls.most_contacts() : 0;
  }
};

/// What a step did, in radii.
struct Motion {
  double squared_steps = 0;
  /// Grains whose next step, if like this one, would outrun the pair list.
  Index outrunning = 0;

  LM_HOST_DEVICE void operator+=(const Motion& more) {
    squared_steps += more.squared_steps;
    outrunning += more.outrunning;
  }
};

/// How far each grain may go in one step, for the pair list and the linear model to hold.
struct StepBounds {
  /// The grains as they were when the list was built.
  View<const Grain> listed;
  /// In radii: the bound of a step, and of all steps since then.
  double near;
  double allowance;
  /// A step may be so many times `near`.
  double lead = 1;

  LM_HOST_DEVICE double left(Index i, const Grain& grain) const {
    const Grain then = listed[i];
    const double used = norm(grain.position - then.position) + (grain.radius - then.radius);
    return std::max(0.0, allowance * then.radius - used);
  }
  LM_HOST_DEVICE double operator()(Index i, const Contacts& contacts) const {
    const Grain grain = contacts.grains[i];
    const double bound = std::min(lead * near * grain.radius, left(i, grain));
    return contacts.wall_count[i] > 0 ? contacts.walls.safe_step(grain.position, bound) : bound;
  }

  /// Of a grain that has just gone so far.
  LM_HOST_DEVICE Motion motion(Index i, const Grain& grain, double length) const {
    const double radii = length / grain.radius;
    // A grain that has used up its allowance stands still, and counts too.
    const bool outrunning = left(i, grain) <= length + 1e-3 * grain.radius;
    return {radii * radii, outrunning ? 1 : 0};
  }
};

/// A grain's share of a step, in double precision.
struct GrainStep {
  double x = 0;
  double y = 0;
  double z = 0;
  double growth = 0;
};

template <class Step>
inline constexpr bool grows = requires(Step step) { step.growth; };

/// `Step` has the members x, y and z, and may have a growth.
template <class Step>
struct MoveGrains {
  View<const Grain> grains;
  View<const Step> step;
  StepBounds bounds;
  View<Grain> moved;
  /// The step's unit of length.
  double unit = 1;

  LM_HOST_DEVICE Motion operator()(Index i) const {
    const Step own = step[i];
    const Vec3 shift = unit * Vec3{own.x, own.y, own.z};
    Grain grain = grains[i];
    grain.position = grain.position + shift;
    double growth = 0;
    if constexpr (grows<Step>) growth = own.growth;
    grain.radius += growth;
    moved[i] = grain;
    return bounds.motion(i, grain, norm(shift) + std::abs(growth));
  }
};

/// The factors of all radii, and of the cell's length along each axis.
struct Scaling {
  double size = 1;
  Vec3 stretch{1, 1, 1};
};

struct LevelShift {
  int up;
  double level;
  double way;
  /// How far it reaches to each side.
  double below;
  double above;
};

struct ScaleGrains {
  View<Grain> grains;
  Scaling scaling;
  /// The corner of the cell that stays.
  Vec3 anchor;

  LM_HOST_DEVICE void operator()(Index i) const {
    Grain grain = grains[i];
    grain.radius *= scaling.size;
    for (int axis = 0; axis < 3; ++axis) {
      grain.position[axis] += (scaling.stretch[axis] - 1) * (grain.position[axis] - anchor[axis]);
    }
    grains[i] = grain;
  }
};

/// Unlike an executor's copy, this does not make the host wait.
struct CopyGrains {
  View<const Grain> from;
  View<Grain> to;

  LM_HOST_DEVICE void operator()(Index i) const { to[i] = from[i]; }
};

struct CountUp {
  View<std::uint32_t> values;
  Index first;

  LM_HOST_DEVICE void operator()(Index k) const {
    values[first + k] = static_cast<std::uint32_t>(first + k);
  }
};

struct OrderById {
  View<const Grain> grains;
  View<const std::uint32_t> ids;
  Domain domain;
  View<Grain> restored;

  LM_HOST_DEVICE void operator()(Index i) const {
    restored[ids[i]] = {domain.wrap(grains[i].position), grains[i].radius};
  }
};

}  // namespace grainpack
