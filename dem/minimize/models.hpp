// A particle system as a problem for the Levenberg-Marquardt loop.
//
// A model is an objective, which says what a point costs, joined to a step solver, sparse or dense.
// There are two objectives: the overlaps alone, and a bed under load. A model's grains must stay
// the same in number, and a system has one model at a time.
#pragma once

#include <memory>

#include "dem/minimize/sums.hpp"
#include "dem/system/particle_system.hpp"
#include "lm_optimizer/dense/dense_algebra.hpp"
#include "lm_optimizer/sparse/sparse_step.hpp"

namespace grainpack {

/// The least damping of a sparse step. It keeps a grain that touches nothing from coasting.
inline constexpr double least_sparse_damping = 1e-6;

class SystemModel : public lm::Model {
 public:
  explicit SystemModel(ParticleSystem& modelled) : system(modelled) {}

  /// Sums the cost at the current point. It is due at first, and after any change but a step.
  virtual void evaluate() = 0;
  /// Is due in its place once a checkpoint has been restored.
  virtual void resume() { evaluate(); }
  virtual bool list_is_due() const { return system.list_is_due(); }
  /// Builds the pair list anew if it is due.
  virtual void refresh_list() {
    if (list_is_due()) system.build_list();
  }
  /// Saves or restores what one step hands to the next, apart from the system and its columns.
  virtual void exchange(const Archive&) {}

 protected:
  ParticleSystem& system;
};

class OverlapModel : public SystemModel {
 public:
  using SystemModel::SystemModel;

  const Overlaps& overlaps() const { return overlaps_; }

  /// Of single spheres, over the span. Of other grains, over the thickness of the thinner.
  virtual double deepest_overlap();

  void evaluate() override {
    cost_at(system.contacts());
    overlaps_ = trial_;
  }
  double cost() override { return overlaps_.cost; }
  bool list_is_due() const final { return system.list_is_due(true); }
  bool solved() const final { return overlaps_.violations == 0; }
  void accept() override {
    system.accept();
    overlaps_ = trial_;
  }
  void exchange(const Archive& archive) override { archive("solver.steps", steps_); }
  /// The next step is solved as if it followed so many.
  void set_steps(int steps) { steps_ = steps; }

 protected:
  OverlapPenalty energy() const { return {system.contacts()}; }
  double cost_at(const Contacts& contacts);
  lm::SweepSchedule next_schedule();

  Overlaps overlaps_;
  Overlaps trial_;

 private:
  int steps_ = 0;
};

class LoadedModel : public SystemModel {
 public:
  LoadedModel(ParticleSystem& modelled, const Loading& start)
      : SystemModel(modelled), loading(start) {}

  /// A stage may change these between steps, but not which kinds of load there are.
  Loading loading;
  lm::SweepSchedule schedule;

  /// At the current point. After a step, it lacks what needs whole rows until the next `evaluate`.
  const Balance& balance() const { return balance_; }
  /// The mean net force on a grain over the mean contact force, as of the last `evaluate`.
  double unbalanced() const { return unbalanced_; }

  double cost() override { return balance_.cost; }
  bool solved() const final { return false; }
  void accept() override {
    system.accept();
    balance_ = trial_;
  }

 protected:
  lm::SweepSchedule next_schedule() const { return schedule; }

  Balance balance_;
  Balance trial_;
  double unbalanced_ = 0;
};

/// With `algebra`, steps are classic: each solves the normal equations of the pairs that overlap
/// at its start. Without it, they are sparse.
std::unique_ptr<OverlapModel> overlap_model(ParticleSystem& system,
                                            lm::DenseAlgebra* algebra = nullptr);
/// The dense solver takes only the law that closes gaps.
std::unique_ptr<LoadedModel> loaded_model(ParticleSystem& system, const Loading& loading,
                                          lm::DenseAlgebra* algebra = nullptr);

}  // namespace grainpack
