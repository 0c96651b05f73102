// The sparse linear model of one-sided residuals, and the three choices that make one up.
//
// The unknowns come in blocks. A term ties a block to another, or to the fixed ground:
//
//   cost(d) = 1/2 sum of weight * max(0, value + direction . (d[block] - d[other]))^2
//
// The *unknowns* are what a block may change, the *law* is how a term follows that change, and the
// *storage* (terms.hpp) is how a term is kept. The unknowns and the law are written for any `Real`,
// so the plain sweep and the vectorised one share them.
#pragma once

#include <algorithm>

#include "lm_optimizer/sparse/terms.hpp"

/// For code that takes vector lanes, and so must take on its caller's instruction set.
#define LM_INLINE __attribute__((always_inline)) LM_HOST_DEVICE

namespace lm {

/// Unknowns: a block moves.
struct Shift {
  /// A sweep's step is `gain * (1 + momentum) / stiffness`. It is stable up to the safe gain; the
  /// bold one relies on a block's terms being alike in weight and pointing in different directions.
  static constexpr float safe_gain = 1;
  static constexpr float bold_gain = 1.55F;

  template <class Real>
  using Values = Vector3<Real>;
  /// What holds the unknowns other than the shift.
  struct Restraint {};

  template <class Real>
  LM_INLINE static void add_to_term(const Values<Real>&, const Values<Real>&, Real& /*value*/) {}

  /// Adds a push against a term's slope to a block's forces.
  template <class Real>
  LM_INLINE static void add_push(Values<Real>& force, const Real& push,
                                 const Vector3<Real>& slope) {
    force = {force.x - push * slope.x, force.y - push * slope.y, force.z - push * slope.z};
  }

  template <class Real>
  LM_INLINE static void add(Values<Real>& sum, const Values<Real>& more, float sign = 1) {
    sum = {sum.x + sign * more.x, sum.y + sign * more.y, sum.z + sign * more.z};
  }
};

/// Unknowns: a block moves and grows. Its growth adds to the value of each of its terms.
struct ShiftAndGrowth {
  /// Lower than a shift's, as a fourth unknown now pulls on the same terms.
  static constexpr float safe_gain = 0.8F;
  static constexpr float bold_gain = 1.1F;
  /// Growth acts on all of a block's terms at once, so it takes a smaller step than the shift.
  static constexpr float growth_share = 0.25F;

  template <class Real>
  struct Values : Vector3<Real> {
    Real growth{};
  };

  /// A spring on the growth, and hard limits for this step.
  struct alignas(16) Restraint {
    float stiffness;
    float least;
    float most;
  };

  template <class Real>
  LM_INLINE static void add_to_term(const Values<Real>& own, const Values<Real>& other,
                                    Real& value) {
    value += own.growth + other.growth;
  }

  template <class Real>
  LM_INLINE static void add_push(Values<Real>& force, const Real& push,
                                 const Vector3<Real>& slope) {
    Shift::add_push<Real>(force, push, slope);
    force.growth -= push;
  }

  template <class Real>
  LM_INLINE static void add(Values<Real>& sum, const Values<Real>& more, float sign = 1) {
    Shift::add<Real>(sum, more, sign);
    sum.growth += sign * more.growth;
  }

  /// One sweep's change of the growth, before its limits. `held` is the spring with the damping.
  template <class Real>
  LM_INLINE static void grow(Real& growth, const Real& before, const Real& force, const Real& held,
                             const Real& rate, float momentum) {
    growth = growth + momentum * (growth - before) +
             (force - held * growth) / (1 / (growth_share * rate) + held);
  }
};

/// Law: a term's direction stays as it is. This is Gauss and Newton's model.
struct FlatLaw {
  template <class Real>
  struct Constants {};
  LM_HOST_DEVICE static Constants<float> of_ground() { return {}; }

  template <class... Arguments>
  LM_INLINE static void bend(Arguments&... /*unused*/) {}
};

/// Law: blocks are balls, and a term's direction turns as they pass each other. Its value falls by
/// the square of their sideways shift, over twice the sum of their radii. Where residuals do not
/// vanish, a model without this is far too stiff against sliding.
struct CurvedLaw {
  template <class Real>
  struct Constants {
    Real radius{};
  };
  /// The ground has an infinite radius, so its terms do not turn.
  LM_HOST_DEVICE static Constants<float> of_ground() { return {INFINITY}; }

  template <class Real>
  LM_INLINE static void bend(const Constants<Real>& own, const Constants<Real>& other,
                             const Vector3<Real>& apart, const Real& along, Real& value,
                             Vector3<Real>& slope) {
    const auto& [x, y, z] = apart;
    const Real curvature = 1 / (own.radius + other.radius);
    const Real stretch = 1 + curvature * along;
    value -= 0.5F * curvature * (x * x + y * y + z * z - along * along);
    slope = {stretch * slope.x - curvature * x, stretch * slope.y - curvature * y,
             stretch * slope.z - curvature * z};
  }
};

template <class Real, bool Needed>
struct Padding {};
template <class Real>
struct Padding<Real, true> {
  Real unused{};
};

template <class UnknownsT, class LawT, class StorageT>
struct Formulation {
  using Unknowns = UnknownsT;
  using Law = LawT;
  using Term = StorageT;
  template <class Real>
  using Values = typename Unknowns::template Values<Real>;
  using LawConstants = typename Law::template Constants<float>;
  static constexpr bool grows = std::is_same_v<Unknowns, ShiftAndGrowth>;

  template <class Real>
  struct Fields : Values<Real>, Law::template Constants<Real>, Term::template Constants<Real> {};
  /// All that a term needs of a block: its step so far, and its constants. One load gathers it.
  template <class Real>
  struct alignas(4 * sizeof(Real)) NodeOf : Fields<Real>,
                                            Padding<Real, sizeof(Fields<float>) % 16 != 0> {};
  using Node = NodeOf<float>;
  // NOLINTNEXTLINE(misc-redundant-expression): the two are equal only if the layout is right.
  static_assert(sizeof(Node) == alignof(Node));

  /// Adds a step's effect to a term's `value`, and turns its direction into the slope of that.
  template <class Real>
  LM_INLINE static void follow(const NodeOf<Real>& own, const NodeOf<Real>& other, Real& value,
                               Vector3<Real>& slope) {
    const Vector3<Real> apart{own.x - other.x, own.y - other.y, own.z - other.z};
    const Real along = slope.x * apart.x + slope.y * apart.y + slope.z * apart.z;
    value += along;
    Unknowns::template add_to_term<Real>(own, other, value);
    Law::bend(own, other, apart, along, value, slope);
  }
};

using FlatForm = Formulation<Shift, FlatLaw, FullTerm>;
using CoarseForm = Formulation<Shift, FlatLaw, CoarseTerm>;
using CurvedForm = Formulation<Shift, CurvedLaw, FullTerm>;
using GrowingForm = Formulation<ShiftAndGrowth, FlatLaw, FullTerm>;

/// The formulations that are compiled.
#define LM_FORMULATIONS(EACH) \
  EACH(lm::FlatForm) EACH(lm::CoarseForm) EACH(lm::CurvedForm) EACH(lm::GrowingForm)

}  // namespace lm
