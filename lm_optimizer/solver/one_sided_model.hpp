// The sparse linear model of one-sided residuals.
//
// The unknowns come in blocks of three. A term ties a block to another, or to the fixed ground:
//
//   cost(d) = 1/2 sum of weight * max(0, value + direction . (d[block] - d[other]))^2
//
// A term between two blocks is stored in both their rows, so that every kernel only gathers.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "lm_optimizer/solver/coarse_term.hpp"

namespace lm {

enum class Terms {
  linear,
  /// Each block has a fourth unknown, its growth, which adds to the value of each of its terms.
  growing,
  /// Blocks are balls, and a term's direction turns as they pass each other: its value falls by
  /// the square of their sideways shift, over twice the sum of their radii. Where residuals do not
  /// vanish, a model without this is far too stiff against sliding.
  turning,
  /// Linear, and stored as `CoarseTerm`. A term's weight is the harmonic mean of its blocks'
  /// scales, or its block's scale if it ties that to the ground.
  coarse,
};

/// Sixteen bytes, so that a GPU loads one with a single instruction.
struct alignas(16) Term {
  static constexpr float direction_scale = 32767;

  std::uint32_t other;
  float value;
  /// A unit vector, times `direction_scale`.
  std::array<std::int16_t, 3> direction;
  /// The upper half of a float.
  std::uint16_t short_weight;

  /// 0 unless `active`. By a mask, because a branch would be mispredicted half the time.
  LM_HOST_DEVICE float weight(bool active = true) const {
    const std::uint32_t bits = std::uint32_t{short_weight} << 16 & -std::uint32_t{active};
    float weight = 0;
    std::memcpy(&weight, &bits, sizeof weight);
    return weight;
  }

  LM_HOST_DEVICE static Term make(Index other, float value, std::array<float, 3> direction,
                                  float weight) {
    Term term{.other = static_cast<std::uint32_t>(other), .value = value};
    for (int axis = 0; axis < 3; ++axis) {
      const float scaled = direction[axis] * direction_scale;
      term.direction[axis] = static_cast<std::int16_t>(scaled + std::copysign(0.5F, scaled));
    }
    std::uint32_t bits = 0;
    std::memcpy(&bits, &weight, sizeof bits);
    term.short_weight = static_cast<std::uint16_t>((bits + 0x8000) >> 16);
    // The rounding of the weight goes into the value. The gradient, and so the minimum, is then
    // exact, and only the curvature is off.
    if (value > 0) term.value *= weight / term.weight();
    return term;
  }
};

struct alignas(8) Block {
  /// The longest step that the model is good for.
  float bound;
  /// The weight of a typical term of this block. Damping is relative to it.
  float scale;
};

/// Constant forces on a block's unknowns. The cost falls by their work.
struct alignas(16) Load {
  float x;
  float y;
  float z;
  float growth;
};

/// What holds a block's growth: a spring, and hard limits for this step.
struct alignas(16) Spring {
  float stiffness;
  float least;
  float most;
};

/// Where the rows lie. A row is cut into segments of at most `segment_size` terms, each the work
/// of one thread, so that a block with thousands of terms holds nothing up. Segment b is the
/// first of block b, and the further ones follow after all of those. The terms of `slice_size`
/// consecutive segments are interleaved, so that neighbouring threads read neighbouring memory.
struct RowLayout {
  static constexpr Index segment_size = 32;
  static constexpr Index slice_size = 32;

  Index blocks = 0;
  /// Block b's further segments are blocks + [further_start[b], further_start[b + 1]).
  View<const std::uint32_t> further_start;
  /// The block of each further segment.
  View<const std::uint32_t> owner;
  /// In units of `slice_size` terms.
  View<const std::uint32_t> slice_start;

  LM_HOST_DEVICE Index segments() const { return blocks + owner.size; }
  /// The `other` of a term that ties a block to the ground.
  LM_HOST_DEVICE Index ground() const { return blocks; }

  LM_HOST_DEVICE Index block_of(Index segment) const {
    return segment < blocks ? segment : owner[segment - blocks];
  }

  /// The place in its block's row at which a segment starts.
  LM_HOST_DEVICE Index offset_of(Index segment) const {
    if (segment < blocks) return 0;
    return (segment - blocks - further_start[block_of(segment)] + 1) * segment_size;
  }

  /// A segment's later terms follow at intervals of `slice_size`.
  LM_HOST_DEVICE Index first_term(Index segment) const {
    return slice_start[segment / slice_size] * slice_size + segment % slice_size;
  }
};

struct OneSidedModel {
  RowLayout rows;
  View<Block> blocks;
  View<Term> terms;
  /// The terms in use in each segment.
  View<std::uint8_t> length;
  /// One per block, or none.
  View<Load> loads;
  /// One per block if terms are growing.
  View<Spring> springs;
  /// One per block if terms are turning.
  View<float> radii;
  /// In place of `terms`, if they are coarse.
  View<CoarseTerm> coarse_terms;
};

}  // namespace lm
