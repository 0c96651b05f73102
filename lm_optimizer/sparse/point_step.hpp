#pragma once

#include "lm_optimizer/sparse/group_step.hpp"
#include "lm_optimizer/sparse/point_sweep.hpp"

namespace lm {

/// Finds the steps of a PointModel, as SparseStep does those of a OneSidedModel.
class PointStep : public Twists {
 public:
  PointStep(Executor& exec, Index bodies) : Twists(exec, bodies), length_(exec, bodies) {}

  /// Makes room for `capacity[b]` terms in body b's row.
  void lay_out(View<const std::uint32_t> capacity) { terms_.reset(rows_.lay_out(capacity)); }
  /// The caller fills this in before each `solve`.
  PointModel model() { return {rows_.view(), terms_.view(), length_.view(), blocks_.view()}; }
  PointForecast solve(double damping, SweepSchedule schedule);

  /// Sweeps since the momentum was dropped.
  int age = 0;

 private:
  SlicedRows rows_{exec_};
  Buffer<PointTerm> terms_{exec_};
  Buffer<std::uint32_t> length_;
};

}  // namespace lm
