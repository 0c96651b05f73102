// The kernels that gather what a clump's spheres have found into what holds for the clump.
#pragma once

#include "dem/minimize/sums.hpp"

namespace grainpack {

/// What a template says of every clump, in equivalent radii.
struct ClumpMeasures {
  double typical_radius;
  /// What a turn is scaled by: the farthest that a contact's force acts from the centroid.
  double lever;
};

struct ClumpWeights {
  Loading loading;
  /// The weights per radius, times what `load_factor` gives.
  double stiffness;
  View<std::uint32_t> loose;
  BatchView batches;

  LM_HOST_DEVICE bool is_held(Index clump) const {
    return loading.loose_strain > 0 && loose[clump] == 0;
  }

  LM_HOST_DEVICE double when_loose(double radius) const {
    return 2 * stiffness * radius * radius * loading.loose_strain * std::sqrt(loading.loose_strain);
  }

  LM_HOST_DEVICE Vec3 of(Index clump, double radius) const {
    const Vec3 own = (batches.any() ? batches.traits[batches.of_body[clump]].weight : 1) *
                     loading.weight_of(radius);
    if (loading.loose_strain == 0 || is_held(clump)) return own;
    return std::max(when_loose(radius) / norm(own), 1.0) * own;
  }
};

/// `Block` is that of the solver for single spheres.
template <class Block>
struct SetClumpBlocks {
  /// In radians. Beyond this, the spheres' terms would be those of other neighbours.
  static constexpr float most_turn = 0.5;

  ClumpView clumps;
  View<const ClumpMeasures> templates;
  ClumpWeights weights;
  /// The solver's lengths, over the system's.
  double per_unit;
  View<const Block> single;
  View<lm::RigidBlock> blocks;

  LM_HOST_DEVICE void operator()(Index clump) const {
    const View<const lm::Member> members = clumps.members_of(clump);
    const ClumpMeasures measures = templates[clumps.template_of(clump)];
    lm::Block block = single[members[0].block];
    for (Index k = 1; k < members.size; ++k)
      block.bound = std::min(block.bound, single[members[k].block].bound);
    const double given = clumps.poses[clump].radius;
    block.scale *=
        static_cast<float>((given * measures.typical_radius + clumps.padding) /
                           (given * clumps.spheres_of(clump)[0].radius + clumps.padding));
    const double radius = clumps.size * given;
    const auto lever = static_cast<float>(per_unit * radius * measures.lever);
    blocks[clump] = {weights.is_held(clump) ? 0 : block.bound, block.scale, lever,
                     most_turn * lever, in_single(per_unit * weights.of(clump, radius))};
  }
};

/// The sums that go by bodies. The others are 0.
struct SumClumps {
  ClumpView clumps;
  ClumpWeights weights;
  Domain box;
  int up;
  /// Without these, only the cost and the unit of the virial are found.
  View<const SphereLoad> loads;

  LM_HOST_DEVICE FrictionBalance operator()(Index clump) const {
    const Pose pose = clumps.poses[clump];
    const double radius = clumps.size * pose.radius;
    const Vec3 weight = weights.of(clump, radius);
    FrictionBalance sum;
    sum.cost = -dot(weight, pose.centre - box.low);
    sum.unit_virial = 4 * box.dim * weights.stiffness * radius * radius * radius;
    if (loads.size == 0) return sum;

    SphereLoad all{weight};
    const View<const lm::Member> members = clumps.members_of(clump);
    for (Index k = 0; k < members.size; ++k) {
      const SphereLoad load = loads[members[k].block];
      const Vec3 arm = in_double(members[k].arm);
      all = {all.force + load.force, all.torque + load.torque + cross(arm, load.force),
             all.pushes + load.pushes, all.presses || load.presses};
      sum.height = std::max(sum.height, pose.centre[up] + arm[up] - box.low[up] +
                                            radius * clumps.spheres_of(clump)[k].radius);
    }
    sum.net_forces = norm(all.force);
    sum.net_torques = norm(all.torque) / radius;
    sum.solids = grain_volume(2 * radius, box.dim);
    sum.held_solids = all.presses ? sum.solids : 0;
    sum.moment = sum.solids * (pose.centre[up] - box.low[up]);
    sum.weight = -weight[up];
    sum.unborne = sum.weight > 0 ? -all.force[up] : 0;
    sum.falling = sum.weight > 0 && !weights.is_held(clump) &&
                  !is_still(sum.net_forces + sum.net_torques, sum.weight, all.pushes / 2);
    if (weights.loading.loose_strain == 0)
      weights.loose[clump] = static_cast<std::uint32_t>(sum.falling);
    return sum;
  }
};

}  // namespace grainpack
