// The sweep for rigid bodies that touch at points. A term is linear in the shifts and the turns of
// its two bodies. Its slopes already hold their levers, so the sweep knows no geometry.
#pragma once

#include "lm_optimizer/sparse/twist.hpp"

namespace lm {

struct alignas(16) PointTerm {
  std::uint32_t other;
  /// Negative across a gap.
  float overlap;
  /// A minus sign marks a further point of the contact before it.
  float weight;
  /// From the other body to this one.
  Vector3<float> normal;
  /// How a turn of each moves the point along the normal.
  Vector3<float> own_slope;
  Vector3<float> other_slope;
};

struct PointModel {
  RowLayout rows;
  View<PointTerm> terms;
  /// The terms in use in each row.
  View<std::uint32_t> length;
  View<RigidBlock> blocks;

  LM_HOST_DEVICE PointTerm& term(Index body, Index place) const {
    return terms[rows.term_at(rows.segment_of(body, place), place)];
  }

  /// Calls `visit(term, overlap)` with each term's overlap after a step.
  template <class Visit>
  LM_HOST_DEVICE void for_each_term(Index body, View<const Twist> step, Visit visit) const {
    const auto dot = [](const Vector3<float>& a, const Vector3<float>& b) {
      return a.x * b.x + a.y * b.y + a.z * b.z;
    };
    const Twist own = step[body];
    const Index count = length[body];
    for (Index first = 0; first < count; first += RowLayout::segment_size) {
      const PointTerm* row = &term(body, first);
      for (Index left = std::min(count - first, Index{RowLayout::segment_size}); left > 0;
           --left, row += RowLayout::slice_size) {
        const PointTerm point = *row;
        const Twist other = step[point.other];
        visit(point, point.overlap - dot(point.normal, own) - dot(point.own_slope, own.turn) +
                         dot(point.normal, other) + dot(point.other_slope, other.turn));
      }
    }
  }
};

struct SweepPoints {
  PointModel model;
  View<const Twist> step;
  /// Holds the step of one sweep ago, and receives the next.
  View<Twist> next;
  TwistUpdate update;

  LM_HOST_DEVICE void operator()(Index i) const {
    Wrench<float> pull;
    model.for_each_term(i, step, [&](const PointTerm& term, float overlap) {
      const auto [x, y, z] = term.own_slope;
      const float weight = std::abs(term.weight) * static_cast<float>(overlap > 0);
      Shift::add<float>(pull.force, term.normal, weight * overlap);
      Shift::add<float>(pull.torque, term.own_slope, weight * overlap);
      pull.stiffness += 0.5F * weight * (1 + x * x + y * y + z * z);
    });
    next[i] = update(step[i], next[i], pull, model.blocks[i]);
  }
};

struct PointForecast {
  /// Each contact counts with its deepest point.
  double cost = 0;
  /// Of each body's way, over its lever.
  double squared_steps = 0;
  Index terms = 0;

  LM_HOST_DEVICE void operator+=(const PointForecast& more) {
    cost += more.cost;
    squared_steps += more.squared_steps;
    terms += more.terms;
  }
};

struct ForecastPoints {
  PointModel model;
  View<const Twist> step;

  LM_HOST_DEVICE PointForecast operator()(Index i) const {
    double cost = 0;
    double deepest = 0;
    model.for_each_term(i, step, [&](const PointTerm& term, float overlap) {
      if (term.weight > 0) {
        cost += deepest;
        deepest = 0;
      }
      // A contact between two bodies is met twice.
      const double share = term.other == model.rows.ground() ? 0.5 : 0.25;
      if (overlap > 0)
        deepest = std::max(deepest, share * std::abs(term.weight) * overlap * overlap);
    });
    const auto length = [](const Vector3<float>& v) {
      return std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    };
    const double way = (length(step[i]) + length(step[i].turn)) / model.blocks[i].lever;
    return {cost + deepest, way * way, model.length[i]};
  }
};

}  // namespace lm
