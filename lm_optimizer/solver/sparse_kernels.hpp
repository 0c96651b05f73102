#pragma once

#include "lm_optimizer/exec/offsets.hpp"
#include "lm_optimizer/solver/one_sided_model.hpp"

namespace lm {

/// A block's share of the step. A GPU gathers one with a single load.
struct alignas(16) Displacement {
  float x = 0;
  float y = 0;
  float z = 0;
  /// With turning terms, this carries the block's radius instead, and with coarse ones half the
  /// inverse of its scale. That spares a second gather.
  float growth = 0;
};

/// What a segment's active terms do to their block.
struct Pull {
  float x = 0;
  float y = 0;
  float z = 0;
  float growth = 0;
  float stiffness = 0;

  LM_HOST_DEVICE void operator+=(const Pull& more) {
    x += more.x;
    y += more.y;
    z += more.z;
    growth += more.growth;
    stiffness += more.stiffness;
  }
};

/// A coarse term as it is used.
struct WeighedTerm {
  std::uint32_t other;
  float value;
  float full_weight;

  LM_HOST_DEVICE float weight(bool active = true) const { return active ? full_weight : 0; }
};

/// The model at one step.
template <Terms Kind>
struct ModelAtStep {
  OneSidedModel model;
  /// One per block, and a zero for the ground.
  View<const Displacement> step;

  /// Calls `visit(term, change, slope)` with each term's change in value, and the gradient of that.
  template <class Visit>
  LM_HOST_DEVICE void for_each_term(Index segment, const Displacement& own, Visit visit) const {
    if constexpr (Kind == Terms::coarse) {
      for_each_coarse_term(segment, own, visit);
    } else {
      for_each_full_term(segment, own, visit);
    }
  }

  template <class Visit>
  LM_HOST_DEVICE void for_each_coarse_term(Index segment, const Displacement& own,
                                           Visit visit) const {
    constexpr float unit = 1 / CoarseTerm::direction_scale;
    // A GPU needs several loads under way to keep its memory busy.
    constexpr int batch = on_device ? 4 : 1;
    const CoarseTerm* row = model.coarse_terms.data + model.rows.first_term(segment);
    for (int left = model.length[segment]; left > 0;
         left -= batch, row += batch * RowLayout::slice_size) {
      CoarseTerm terms[batch]{};
      Displacement others[batch];
      for (int k = 0; k < batch; ++k) {
        if (k < left) terms[k] = row[k * RowLayout::slice_size];
      }
      for (int k = 0; k < batch; ++k) {
        if (k < left) others[k] = step[terms[k].other()];
      }
      for (int k = 0; k < batch; ++k) {
        if (k >= left) break;
        const CoarseTerm term = terms[k];
        const Displacement other = others[k];
        const Displacement slope{unit * term.direction(0), unit * term.direction(1),
                                 unit * term.direction(2)};
        const float weight = 1 / (own.growth + (other.growth > 0 ? other.growth : own.growth));
        visit(
            WeighedTerm{term.other(), term.value(), weight},
            slope.x * (own.x - other.x) + slope.y * (own.y - other.y) + slope.z * (own.z - other.z),
            slope);
      }
    }
  }

  template <class Visit>
  LM_HOST_DEVICE void for_each_full_term(Index segment, const Displacement& own,
                                         Visit visit) const {
    constexpr float unit = 1 / Term::direction_scale;
    const Index first = model.rows.first_term(segment);
    const int length = model.length[segment];
    for (int k = 0; k < length; ++k) {
      const Term term = model.terms[first + k * RowLayout::slice_size];
      const Displacement other = step[term.other];
      const float x = own.x - other.x;
      const float y = own.y - other.y;
      const float z = own.z - other.z;
      Displacement slope{unit * term.direction[0], unit * term.direction[1],
                         unit * term.direction[2]};
      const float along = slope.x * x + slope.y * y + slope.z * z;
      float change = along;
      if constexpr (Kind == Terms::growing) change += own.growth + other.growth;
      if constexpr (Kind == Terms::turning) {
        const float curvature = 1 / (own.growth + other.growth);
        const float stretch = 1 + curvature * along;
        change -= curvature / 2 * (x * x + y * y + z * z - along * along);
        slope = {stretch * slope.x - curvature * x, stretch * slope.y - curvature * y,
                 stretch * slope.z - curvature * z};
      }
      visit(term, change, slope);
    }
  }

  LM_HOST_DEVICE Pull pull(Index segment, const Displacement& own) const {
    Pull pull;
    for_each_term(segment, own, [&](const auto& term, float change, const Displacement& slope) {
      const float residual = term.value + change;
      const float weight = term.weight(residual > 0);
      const float force = -weight * residual;
      pull += {force * slope.x, force * slope.y, force * slope.z,
               Kind == Terms::growing ? force : 0, weight};
    });
    return pull;
  }
};

/// The ground is flat.
struct CarryRadii {
  View<const float> radii;
  View<Displacement> step;
  View<Displacement> before;

  LM_HOST_DEVICE void operator()(Index i) const {
    step[i].growth = before[i].growth = i < radii.size ? radii[i] : INFINITY;
  }
};

struct CarryScales {
  View<const Block> blocks;
  View<Displacement> step;

  LM_HOST_DEVICE void operator()(Index i) const { step[i].growth = 0.5F / blocks[i].scale; }
};

template <Terms Kind>
struct PullOfFurtherSegments {
  ModelAtStep<Kind> at;
  View<Pull> pulls;

  LM_HOST_DEVICE void operator()(Index further) const {
    const RowLayout& rows = at.model.rows;
    pulls[further] = at.pull(rows.blocks + further, at.step[rows.owner[further]]);
  }
};

/// One iteration of preconditioned gradient descent with momentum, on the damped model.
template <Terms Kind>
struct Sweep {
  /// The step is `gain * (1 + momentum) / stiffness`. It is stable up to the safe gain; the bold
  /// one relies on a block's terms being alike in weight and pointing in different directions.
  static constexpr float safe_gain = Kind == Terms::growing ? 0.8F : 1;
  static constexpr float bold_gain = Kind == Terms::growing ? 1.1F : 1.55F;
  /// Growth acts on all of a block's terms at once, so it takes a smaller step than the others.
  static constexpr float growth_share = 0.25F;
  /// A block with few active terms is about to meet more, so it is taken to have this many.
  static constexpr float least_terms = 4;

  ModelAtStep<Kind> at;
  View<const Pull> further_pulls;
  /// Holds the step of one sweep ago, and receives the next.
  View<Displacement> next;
  float damping;
  float momentum;
  float gain;

  LM_HOST_DEVICE Pull further_pull(Index i) const {
    const View<const std::uint32_t> start = at.model.rows.further_start;
    Pull pull;
    for (Index k = start[i]; k < start[i + 1]; ++k) pull += further_pulls[k];
    return pull;
  }

  LM_HOST_DEVICE void operator()(Index i) const {
    const Displacement own = at.step[i];
    const Displacement before = next[i];
    const Block block = at.model.blocks[i];
    Pull pull = at.pull(i, own);
    if (further_pulls.size > 0) pull += further_pull(i);
    const float tether = damping * block.scale;
    pull += {-tether * own.x, -tether * own.y, -tether * own.z};
    if (at.model.loads.size > 0) {
      const Load load = at.model.loads[i];
      pull += {load.x, load.y, load.z, load.growth};
    }

    const float stiffness =
        std::max(pull.stiffness, least_terms * block.scale) + block.scale / 3 + tether;
    const float rate = gain * (1 + momentum) / stiffness;
    Displacement moved{own.x + momentum * (own.x - before.x) + rate * pull.x,
                       own.y + momentum * (own.y - before.y) + rate * pull.y,
                       own.z + momentum * (own.z - before.z) + rate * pull.z};
    const float squared = moved.x * moved.x + moved.y * moved.y + moved.z * moved.z;
    if (squared > block.bound * block.bound) {
      const float shrink = block.bound / std::sqrt(squared);
      moved = {shrink * moved.x, shrink * moved.y, shrink * moved.z};
    }
    if constexpr (Kind == Terms::growing) {
      const Spring spring = at.model.springs[i];
      const float held = spring.stiffness + tether;
      const float growth = own.growth + momentum * (own.growth - before.growth) +
                           (pull.growth - held * own.growth) / (1 / (growth_share * rate) + held);
      moved.growth = std::min(std::max(growth, spring.least), spring.most);
    }
    if constexpr (Kind == Terms::turning || Kind == Terms::coarse) moved.growth = own.growth;
    next[i] = moved;
  }
};

struct DecreaseAndTerms {
  double decrease = 0;
  Index terms = 0;

  LM_HOST_DEVICE void operator+=(const DecreaseAndTerms& more) {
    decrease += more.decrease;
    terms += more.terms;
  }
};

template <Terms Kind>
struct PredictDecrease {
  ModelAtStep<Kind> at;

  LM_HOST_DEVICE DecreaseAndTerms operator()(Index segment) const {
    const RowLayout& rows = at.model.rows;
    double decrease = 0;
    const Displacement own = at.step[rows.block_of(segment)];
    at.for_each_term(segment, own, [&](const auto& term, float change, const Displacement&) {
      // Not by std::max, which compilers turn into a branch that is mispredicted half the time.
      const auto positive_part = [](double value) { return (value + std::abs(value)) / 2; };
      const double before = positive_part(term.value);
      const double after = positive_part(double{term.value} + change);
      // A term between two blocks is met twice.
      const double share = term.other == rows.ground() ? 0.5 : 0.25;
      decrease += share * term.weight() * (before - after) * (before + after);
    });
    if (segment < at.model.loads.size) {
      const Load load = at.model.loads[segment];
      decrease += load.x * own.x + load.y * own.y + load.z * own.z;
    }
    if (segment < at.model.springs.size) {
      const float resistance = at.model.springs[segment].stiffness * own.growth / 2;
      decrease += (at.model.loads[segment].growth - resistance) * own.growth;
    }
    return {decrease, at.model.length[segment]};
  }
};

/// Moves the origin to the end of the step, and keeps the velocity.
struct CarryMomentum {
  View<Displacement> step;
  View<Displacement> before;

  LM_HOST_DEVICE void operator()(Index i) const {
    const Displacement last = step[i];
    before[i] = {before[i].x - last.x, before[i].y - last.y, before[i].z - last.z,
                 before[i].growth - last.growth};
    step[i] = {};
  }
};

struct CountFurtherSegments {
  View<const std::uint32_t> capacity;
  View<std::uint32_t> further;

  LM_HOST_DEVICE void operator()(Index i) const {
    further[i] = capacity[i] > 0 ? (capacity[i] - 1) / RowLayout::segment_size : 0;
  }
};

struct FindOwner {
  View<const std::uint32_t> further_start;
  View<std::uint32_t> owner;

  LM_HOST_DEVICE void operator()(Index further) const {
    owner[further] = static_cast<std::uint32_t>(lower_bound(further_start, further + 1) - 1);
  }
};

/// A slice is as long as its longest segment.
struct MeasureSlice {
  RowLayout rows;
  View<const std::uint32_t> capacity;
  View<std::uint32_t> slice_length;

  LM_HOST_DEVICE void operator()(Index slice) const {
    const Index first = slice * RowLayout::slice_size;
    const Index last = std::min(first + RowLayout::slice_size, rows.segments());
    Index longest = 0;
    for (Index segment = first; segment < last; ++segment) {
      longest = std::max(longest, capacity[rows.block_of(segment)] - rows.offset_of(segment));
    }
    slice_length[slice] = std::min(longest, Index{RowLayout::segment_size});
  }
};

}  // namespace lm
