// The kernels between a bed with free sizes and the dense step solver. Grain i's unknowns are its
// coordinates and then its radius, from (dim + 1) * i on.
#pragma once

#include "dem/packing/loaded/force_kernels.hpp"
#include "lm_optimizer/dense/dense_algebra.hpp"

namespace grainpack {

struct CountInteractions {
  Forces forces;
  View<std::uint32_t> count;

  LM_HOST_DEVICE void operator()(Index i) const {
    std::uint32_t found = 0;
    forces.residuals.for_each(i, 0, forces.residuals.own_size(i), forces.loading.gap_reach,
                              [&](const Residual&) { ++found; });
    count[i] = found;
  }
};

/// Marks the radii that are at a limit and pressed against it. They sit out the step.
struct FindPinnedSizes {
  Forces forces;
  View<std::uint8_t> pinned;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Residuals& residuals = forces.residuals;
    double swelling = 0;
    residuals.for_each(i, 0, residuals.row_size(i), forces.reach(), [&](const Residual& residual) {
      const Interaction interaction = forces.interaction(i, residual);
      swelling += interaction.pull - interaction.push;
    });
    const Loading& loading = forces.loading;
    const double limit = swelling > 0 ? loading.most_radius : loading.least_radius;
    pinned[i] = std::abs(residuals.grains[i].radius - limit) <= loading.strain * limit ? 1 : 0;
  }
};

/// Writes one row of the Jacobian per overlap or gap. A gap's row is weighted so that its gradient
/// is that of its loss, as in iteratively reweighted least squares.
struct LinearizeDenseLoaded {
  Forces forces;
  View<const std::uint8_t> pinned;
  View<const std::uint32_t> first_row;
  lm::MatrixView jacobian;
  View<double> values;
  View<double> scale;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Residuals& residuals = forces.residuals;
    const int dim = residuals.walls.box.dim;
    Index row = first_row[i];
    const auto add_grain = [&](Index grain, Vec3 escape, double root) {
      for (int axis = 0; axis < dim; ++axis) {
        jacobian(row, (dim + 1) * grain + axis) = -root * escape[axis];
      }
      if (pinned[grain] == 0) jacobian(row, (dim + 1) * grain + dim) = root;
    };
    residuals.for_each(
        i, 0, residuals.own_size(i), forces.loading.gap_reach, [&](const Residual& residual) {
          // The count came from another kernel, which may have rounded a grazing pair otherwise.
          if (row == first_row[i + 1]) return;
          const Interaction interaction = forces.interaction(i, residual);
          const double rest = interaction.pull / interaction.stiffness;
          const double weight = residual.overlap > 0 ? interaction.stiffness
                                                     : interaction.pull / (rest - residual.overlap);
          if (weight > 0) {
            const double root = std::sqrt(weight);
            values[row] = (interaction.push - interaction.pull) / root;
            add_grain(i, residual.normal, root);
            if (residual.other != Residual::wall)
              add_grain(residual.other, -1 * residual.normal, root);
          }
          ++row;
        });
    for (int k = 0; k <= dim; ++k) scale[(dim + 1) * i + k] = residuals.scale(i);
  }
};

/// Shortens each grain's step to its leeway.
struct BoundLoadedStep {
  Forces forces;
  StepBounds bounds;
  View<double> unknowns;
  View<GrainStep> step;

  LM_HOST_DEVICE void operator()(Index i) const {
    const int dim = forces.residuals.walls.box.dim;
    const View<double> own = unknowns.slice((dim + 1) * i, dim + 1);
    const Leeway leeway = Leeway::of(i, forces, bounds);
    Vec3 shift;
    for (int axis = 0; axis < dim; ++axis) shift[axis] = own[axis];
    if (norm(shift) > leeway.shift) shift = leeway.shift / norm(shift) * shift;
    for (int axis = 0; axis < dim; ++axis) own[axis] = shift[axis];
    own[dim] = std::clamp(own[dim], leeway.least_growth, leeway.most_growth);
    step[i] = GrainStep{shift.x, shift.y, shift.z, own[dim]};
  }
};

}  // namespace grainpack
