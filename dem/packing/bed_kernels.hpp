#pragma once

#include "dem/packing/residuals.hpp"
#include "lm_optimizer/solver/sparse_kernels.hpp"

namespace grainpack {

/// The residuals in sum.
struct Overlaps {
  double cost = 0;
  /// The cost's derivative with respect to the inflation.
  double virial = 0;
  /// Overlaps of the true grains.
  Index violations = 0;

  LM_HOST_DEVICE void operator+=(const Overlaps& more) {
    cost += more.cost;
    virial += more.virial;
    violations += more.violations;
  }
};

struct SumOverlaps {
  Residuals residuals;

  LM_HOST_DEVICE Overlaps operator()(Index i) const {
    Overlaps sum;
    residuals.for_each_overlap(i, [&](const Residual& residual) {
      const double force = residual.weight * std::max(residual.overlap, 0.0);
      sum +=
          Overlaps{force * residual.overlap / 2, force * residual.span, residual.violated ? 1 : 0};
    });
    return sum;
  }
};

struct CountWalls {
  View<const Grain> grains;
  Walls walls;
  double wall_clearance;
  double reach_factor;
  View<std::uint8_t> wall_count;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Grain grain = grains[i];
    bool near = false;
    walls.for_each_near(grain.position, reach_factor * (grain.radius + wall_clearance),
                        [&](const WallContact&) { near = true; });
    wall_count[i] = near ? walls.most_contacts() : 0;
  }
};

/// How far each grain may go in one step, for the pair list and the linear model to hold.
struct StepBounds {
  /// The grains as they were when the list was built.
  View<const Grain> listed;
  /// In radii: the bound of a step, and of all steps since then.
  double near;
  double allowance;

  LM_HOST_DEVICE double left(Index i, const Grain& grain) const {
    const Grain then = listed[i];
    const double used = norm(grain.position - then.position) + (grain.radius - then.radius);
    return std::max(0.0, allowance * then.radius - used);
  }
  LM_HOST_DEVICE double operator()(Index i, const Residuals& residuals) const {
    const Grain grain = residuals.grains[i];
    const double bound = std::min(near * grain.radius, left(i, grain));
    return residuals.wall_count[i] > 0 ? residuals.walls.safe_step(grain.position, bound) : bound;
  }
};

/// A grain's share of a step, in double precision.
struct GrainStep {
  double x = 0;
  double y = 0;
  double z = 0;
  double growth = 0;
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

/// `Step` has members x, y, z and growth.
template <class Step>
struct MoveGrains {
  View<const Grain> grains;
  View<const Step> step;
  bool with_growth;
  StepBounds bounds;
  View<Grain> moved;

  LM_HOST_DEVICE Motion operator()(Index i) const {
    const Step own = step[i];
    const Vec3 shift{own.x, own.y, own.z};
    Grain grain = grains[i];
    grain.position = grain.position + shift;
    const double growth = with_growth ? own.growth : 0;
    grain.radius += growth;
    moved[i] = grain;
    const double length = norm(shift) + std::abs(growth);
    const double radii = length / grain.radius;
    // A grain that has used up its allowance stands still, and counts too.
    const bool outrunning = bounds.left(i, grain) <= length + 1e-3 * grain.radius;
    return {radii * radii, outrunning ? 1 : 0};
  }
};

/// Scales radii, and the last coordinate about a floor.
struct ScaleGrains {
  View<Grain> grains;
  double size_factor;
  double length_factor;
  Domain domain;

  LM_HOST_DEVICE void operator()(Index i) const {
    Grain grain = grains[i];
    const int axis = domain.dim - 1;
    grain.radius *= size_factor;
    grain.position[axis] += (length_factor - 1) * (grain.position[axis] - domain.low[axis]);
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

struct RestoreOrder {
  View<const Grain> grains;
  View<const std::uint32_t> origin;
  Domain domain;
  View<Grain> restored;

  LM_HOST_DEVICE void operator()(Index i) const {
    restored[origin[i]] = {domain.wrap(grains[i].position), grains[i].radius};
  }
};

struct MeasureRow {
  Residuals residuals;
  View<std::uint32_t> size;

  LM_HOST_DEVICE void operator()(Index i) const {
    size[i] = static_cast<std::uint32_t>(residuals.row_size(i));
  }
};

/// Fills one segment of the sparse model. `reshape(residual)` may change its overlap and weight.
template <class Stored = lm::Term, class Reshape>
LM_HOST_DEVICE void fill_segment(const lm::OneSidedModel& model, Index segment,
                                 const Residuals& residuals, double near, Reshape reshape) {
  using lm::RowLayout;
  const Index first = model.rows.offset_of(segment);
  const Index first_term = model.rows.first_term(segment);
  int length = 0;
  const auto add = [&](Residual residual) {
    reshape(residual);
    const Index slot = first_term + RowLayout::slice_size * length++;
    const Index other = residual.other == Residual::wall ? model.rows.ground() : residual.other;
    const auto value = static_cast<float>(residual.overlap);
    const Vec3& n = residual.normal;
    const std::array direction{static_cast<float>(-n.x), static_cast<float>(-n.y),
                               static_cast<float>(-n.z)};
    if constexpr (std::is_same_v<Stored, lm::CoarseTerm>) {
      model.coarse_terms[slot] = Stored::make(other, value, direction);
    } else {
      model.terms[slot] =
          Stored::make(other, value, direction, static_cast<float>(residual.weight));
    }
  };
  residuals.for_each(model.rows.block_of(segment), first, first + RowLayout::segment_size, near,
                     add);
  model.length[segment] = static_cast<std::uint8_t>(length);
}

/// A little less than `bound`, as the step solver rounds to single precision.
LM_HOST_DEVICE inline float inside(double bound) { return static_cast<float>(0.9999 * bound); }

template <class Stored>
struct Linearize {
  Residuals residuals;
  StepBounds bounds;
  lm::OneSidedModel model;

  LM_HOST_DEVICE void operator()(Index segment) const {
    fill_segment<Stored>(model, segment, residuals, bounds.near, [](Residual&) {});
    if (segment >= model.rows.blocks) return;
    model.blocks[segment] = lm::Block{.bound = inside(bounds(segment, residuals)),
                                      .scale = static_cast<float>(residuals.scale(segment))};
  }
};

using LinearizeSparse = Linearize<lm::Term>;
using LinearizeCoarse = Linearize<lm::CoarseTerm>;

}  // namespace grainpack
