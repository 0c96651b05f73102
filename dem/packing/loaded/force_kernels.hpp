#pragma once

#include "dem/packing/bed_kernels.hpp"
#include "dem/packing/loaded/forces.hpp"

namespace grainpack {

/// The forces of a bed, in sum.
struct Balance {
  double cost = 0;
  /// Pushes times their lengths, and the derivative of that in the logarithm of all sizes.
  double virial = 0;
  double stiffness = 0;
  /// The virial if every grain had 2 * dim contacts of strain 1 with its like.
  double unit_virial = 0;
  /// Of overlap over span.
  double most_strain = 0;
  double pushes = 0;
  double contacts = 0;

  /// These three need whole rows. The sizes of the grains' net forces:
  double net_forces = 0;
  /// The volume of all grains, and of those that enough contacts hold.
  double solids = 0;
  double held_solids = 0;

  LM_HOST_DEVICE void operator+=(const Balance& more) {
    cost += more.cost;
    virial += more.virial;
    stiffness += more.stiffness;
    unit_virial += more.unit_virial;
    most_strain = std::max(most_strain, more.most_strain);
    pushes += more.pushes;
    contacts += more.contacts;
    net_forces += more.net_forces;
    solids += more.solids;
    held_solids += more.held_solids;
  }
};

struct SumForces {
  Forces forces;
  /// Meeting each pair from both ends takes twice as long.
  bool whole_rows;

  LM_HOST_DEVICE Balance operator()(Index i) const {
    const Residuals& residuals = forces.residuals;
    const int dim = residuals.walls.box.dim;
    const double radius = residuals.grains[i].radius;
    Balance sum{.cost = forces.own_cost(i),
                .unit_virial = 4 * dim * residuals.scale(i) * radius * radius};
    Vec3 net = forces.weight_of(i);
    int contacts = 0;
    const Index last = whole_rows ? residuals.row_size(i) : residuals.own_size(i);
    residuals.for_each(i, 0, last, forces.reach(), [&](const Residual& residual) {
      const Interaction interaction = forces.interaction(i, residual);
      const double share = whole_rows && residual.other != Residual::wall ? 0.5 : 1;
      sum.cost += share * interaction.cost;
      net = net + (interaction.push - interaction.pull) * residual.normal;
      if (residual.overlap <= 0) return;
      sum.virial += share * interaction.push * (residual.span - residual.overlap);
      sum.stiffness += share * interaction.stiffness * residual.span * residual.span;
      sum.most_strain = std::max(sum.most_strain, residual.overlap / residual.span);
      sum.pushes += share * interaction.push;
      sum.contacts += share;
      ++contacts;
    });
    if (whole_rows) {
      sum.net_forces = norm(net);
      sum.solids = grain_volume(2 * radius, dim);
      sum.held_solids = contacts > dim ? sum.solids : 0;
    }
    return sum;
  }
};

/// How far a grain whose size is free may move and grow in one step.
struct Leeway {
  double shift;
  double least_growth;
  double most_growth;

  LM_HOST_DEVICE static Leeway of(Index i, const Forces& forces, const StepBounds& bounds) {
    const double radius = forces.residuals.grains[i].radius;
    const double bound = bounds(i, forces.residuals);
    const double most = bound / 4;
    return {bound - most, std::clamp(forces.loading.least_radius - radius, -most, most),
            std::clamp(forces.loading.most_radius - radius, -most, most)};
  }
};

/// Fills one segment of the sparse model. Weights and the pull of gaps enter as loads. A gap's loss
/// is concave, so its tangent bounds it from above.
struct LinearizeLoaded {
  Forces forces;
  StepBounds bounds;
  lm::OneSidedModel model;

  LM_HOST_DEVICE void operator()(Index segment) const {
    const Residuals& residuals = forces.residuals;
    const Index i = model.rows.block_of(segment);
    fill_segment(model, segment, residuals, bounds.near, [&](Residual& residual) {
      const Interaction interaction = forces.interaction(i, residual);
      if (residual.overlap > 0) residual.overlap = interaction.push / interaction.stiffness;
      residual.weight = interaction.stiffness;
    });
    if (segment != i) return;

    const auto scale = static_cast<float>(forces.scale(i));
    if (model.loads.size > 0) model.loads[i] = load_on(i);
    if (model.springs.size == 0) {
      model.radii[i] = static_cast<float>(residuals.grains[i].radius);
      model.blocks[i] = lm::Block{inside(bounds(i, residuals)), scale};
      return;
    }
    const Leeway leeway = Leeway::of(i, forces, bounds);
    model.blocks[i] = lm::Block{inside(leeway.shift), scale};
    model.springs[i] = lm::Spring{static_cast<float>(forces.size_stiffness(i)),
                                  inside(leeway.least_growth), inside(leeway.most_growth)};
  }

 private:
  LM_HOST_DEVICE lm::Load load_on(Index i) const {
    Vec3 force = forces.weight_of(i);
    double swelling = forces.size_stiffness(i) * forces.size_shortfall(i);
    if (forces.reach() > 0) {
      const Index last = forces.residuals.row_size(i);
      forces.residuals.for_each(i, 0, last, forces.reach(), [&](const Residual& residual) {
        const double pull = forces.interaction(i, residual).pull;
        force = force - pull * residual.normal;
        swelling += pull;
      });
    }
    return {static_cast<float>(force.x), static_cast<float>(force.y), static_cast<float>(force.z),
            static_cast<float>(swelling)};
  }
};

}  // namespace grainpack
