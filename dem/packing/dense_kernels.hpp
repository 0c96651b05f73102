// The kernels between a bed and the dense step solver. Grain i's unknowns start at dim * i.
#pragma once

#include "dem/packing/bed_kernels.hpp"
#include "lm_optimizer/dense/dense_algebra.hpp"

namespace grainpack {

struct CountOverlaps {
  Residuals residuals;
  View<std::uint32_t> count;

  LM_HOST_DEVICE void operator()(Index i) const {
    std::uint32_t found = 0;
    residuals.for_each_overlap(i, [&](const Residual&) { ++found; });
    count[i] = found;
  }
};

/// Writes one row of the Jacobian per overlap.
struct LinearizeDense {
  Residuals residuals;
  View<const std::uint32_t> first_row;
  lm::MatrixView jacobian;
  View<double> values;
  View<double> scale;

  LM_HOST_DEVICE void operator()(Index i) const {
    const int dim = residuals.walls.box.dim;
    Index row = first_row[i];
    residuals.for_each_overlap(i, [&](const Residual& residual) {
      // The count came from another kernel, which may have rounded a grazing contact otherwise.
      if (row == first_row[i + 1]) return;
      const double root = std::sqrt(residual.weight);
      values[row] = root * residual.overlap;
      for (int axis = 0; axis < dim; ++axis) {
        jacobian(row, dim * i + axis) = -root * residual.normal[axis];
        if (residual.other == Residual::wall) continue;
        jacobian(row, dim * residual.other + axis) = root * residual.normal[axis];
      }
      ++row;
    });
    for (int axis = 0; axis < dim; ++axis) scale[dim * i + axis] = residuals.scale(i);
  }
};

/// Shortens each grain's step to its bound.
struct BoundStep {
  Residuals residuals;
  StepBounds bounds;
  View<double> unknowns;
  View<GrainStep> step;

  LM_HOST_DEVICE void operator()(Index i) const {
    const int dim = residuals.walls.box.dim;
    Vec3 shift;
    for (int axis = 0; axis < dim; ++axis) shift[axis] = unknowns[dim * i + axis];
    const double bound = bounds(i, residuals);
    if (norm(shift) > bound) shift = bound / norm(shift) * shift;
    for (int axis = 0; axis < dim; ++axis) unknowns[dim * i + axis] = shift[axis];
    step[i] = GrainStep{shift.x, shift.y, shift.z};
  }
};

}  // namespace grainpack
