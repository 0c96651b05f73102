// Clumps as kernels see them, and the kernels that move them.
#pragma once

#include "dem/model/rotation.hpp"
#include "dem/system/system_kernels.hpp"
#include "lm_optimizer/sparse/group_sweep.hpp"

namespace grainpack {

/// Checkpoints hold these bytes.
struct Pose {
  /// It is never wrapped into a periodic cell.
  Vec3 centre;
  /// The equivalent one, before any scaling.
  double radius = 0;
  Quaternion orientation;
};

/// Sphere k of clump b has the id b * ids_each + k.
struct ClumpView {
  /// These four are as in `ClumpTable`.
  View<const Grain> spheres;
  Index ids_each = 0;
  View<const std::uint32_t> batches;
  View<const std::uint32_t> sizes;
  View<const Pose> poses;
  /// By the spheres' ids: their arms, and their places in the system.
  View<const lm::Member> members;
  /// The factor by which all clumps have been scaled, and with them their spheres' padding.
  double size = 1;
  double padding = 0;

  LM_HOST_DEVICE View<const lm::Member> members_of(Index clump) const {
    return members.slice(clump * ids_each, spheres_of(clump).size);
  }
  LM_HOST_DEVICE Index template_of(Index clump) const {
    return sizes.size > 0 ? batches[clump] : 0;
  }
  LM_HOST_DEVICE View<const Grain> spheres_of(Index clump) const {
    return sizes.size > 0 ? spheres.slice(batches[clump] * ids_each, sizes[clump]) : spheres;
  }

  /// A sphere of the template at this pose, in the periodic image that is nearest to where it was.
  LM_HOST_DEVICE Grain sphere_at(const Pose& pose, const Grain& own, Vec3 was, const Domain& cell,
                                 lm::Member& member) const {
    const Vec3 arm = rotate(pose.orientation, size * pose.radius * own.position);
    member.arm = in_single(arm);
    Grain sphere{pose.centre + arm, size * (pose.radius * own.radius + padding)};
    for (int axis = 0; axis < 3; ++axis) {
      if (!cell.periodic[axis]) continue;
      const double period = cell.high[axis] - cell.low[axis];
      const double off = was[axis] - sphere.position[axis];
      if (std::abs(off) > period / 2) sphere.position[axis] += period * std::round(off / period);
    }
    return sphere;
  }
};

struct FindMembers {
  View<const std::uint32_t> ids;
  View<lm::Member> members;

  LM_HOST_DEVICE void operator()(Index i) const {
    members[ids[i]].block = static_cast<std::uint32_t>(i);
  }
};

struct MoveClumps {
  ClumpView clumps;
  View<const lm::Twist> step;
  View<const lm::RigidBlock> blocks;
  /// The step's unit of length.
  double unit;
  Domain cell;
  StepBounds bounds;
  View<const Grain> grains;
  View<Grain> moved_grains;
  View<Pose> moved_poses;
  View<lm::Member> moved_members;

  LM_HOST_DEVICE Motion operator()(Index clump) const {
    const lm::Twist twist = step[clump];
    Pose pose = clumps.poses[clump];
    pose.centre = pose.centre + unit * in_double(twist);
    // Cayley's rotation, as the sweeps have it.
    pose.orientation = unit_quaternion(
        Quaternion{1, (0.5 / blocks[clump].lever) * in_double(twist.turn)} * pose.orientation);
    moved_poses[clump] = pose;
    Motion motion;
    const View<const Grain> spheres = clumps.spheres_of(clump);
    for (Index k = 0; k < spheres.size; ++k) {
      const Index id = clump * clumps.ids_each + k;
      lm::Member member = clumps.members[id];
      const Vec3 was = grains[member.block].position;
      const Grain sphere = clumps.sphere_at(pose, spheres[k], was, cell, member);
      moved_grains[member.block] = sphere;
      moved_members[id] = member;
      motion += bounds.motion(member.block, sphere, norm(sphere.position - was));
    }
    // All spheres of a clump wait for any one of them.
    if (motion.outrunning > 0) motion.outrunning = spheres.size;
    return motion;
  }
};

/// Takes the clumps' centres along with the cell, and puts their spheres, which have been stretched
/// with it too, back in their places. Returns how many that takes beyond the reach of the list.
struct ScaleClumps {
  /// In radii. The list has this much to spare, beside its share for inflation and drift.
  static constexpr double slack = 2e-3;

  /// With the new size.
  ClumpView clumps;
  Vec3 stretch;
  Domain cell;
  StepBounds bounds;
  View<Grain> grains;
  View<Pose> poses;
  View<lm::Member> members;

  LM_HOST_DEVICE Index operator()(Index clump) const {
    Pose pose = poses[clump];
    for (int axis = 0; axis < 3; ++axis)
      pose.centre[axis] += (stretch[axis] - 1) * (pose.centre[axis] - cell.low[axis]);
    poses[clump] = pose;
    Index beyond = 0;
    const View<const Grain> spheres = clumps.spheres_of(clump);
    for (Index k = 0; k < spheres.size; ++k) {
      lm::Member& member = members[clump * clumps.ids_each + k];
      Grain& sphere = grains[member.block];
      sphere = clumps.sphere_at(pose, spheres[k], sphere.position, cell, member);
      if (norm(sphere.position - bounds.listed[member.block].position) >
          (bounds.allowance + slack) * sphere.radius)
        ++beyond;
    }
    return beyond;
  }
};

}  // namespace grainpack
