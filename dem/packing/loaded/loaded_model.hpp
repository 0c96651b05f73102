#pragma once

#include <memory>

#include "dem/packing/bed.hpp"
#include "dem/packing/bed_model.hpp"
#include "dem/packing/loaded/force_kernels.hpp"
#include "lm_optimizer/dense/dense_algebra.hpp"

namespace grainpack {

/// A bed under load, for the LM loop. Its grains must stay the same in number.
class LoadedModel : public BedModel {
 public:
  LoadedModel(Bed& bed, const Loading& start) : loading(start), bed_(bed) {}

  /// A protocol may change these, and the bed, between steps. It then calls `weigh`.
  Loading loading;
  /// Of the sparse solver: sweeps per step, and those that momentum remembers.
  int sweeps = 16;
  int memory = 100;

  const Balance& weigh();
  /// At the current point. After a step, it lacks what needs whole rows.
  const Balance& balance() const { return balance_; }
  /// The mean net force on a grain, over the mean contact force, as of the last `weigh`.
  double unbalanced() const { return unbalanced_; }

  virtual double least_damping() const { return 1e-6; }

  double cost() final { return balance_.cost; }
  bool solved() const final { return false; }
  void accept() override;
  void save(Checkpoint& checkpoint) const override;
  /// The caller then calls `weigh`.
  void restore(const Checkpoint& checkpoint) override;

 protected:
  Bed& bed() const { return bed_; }
  Forces forces() const { return forces_on(bed_.residuals()); }
  /// The cost of what `Bed::move` returned.
  double weigh_trial(const Residuals& moved);
  /// The bed has a new pair list, and its grains another order.
  virtual void relisted() {}

 private:
  Forces forces_on(Residuals residuals) const;

  Bed& bed_;
  Balance balance_;
  Balance trial_;
  double unbalanced_ = 0;
};

/// Which kinds of load there are is settled by `loading` as it is now.
std::unique_ptr<LoadedModel> sparse_loaded_model(Bed& bed, const Loading& loading);

/// For linear contacts, gap residuals and free sizes.
std::unique_ptr<LoadedModel> dense_loaded_model(Bed& bed, const Loading& loading,
                                                lm::DenseAlgebra& algebra);

}  // namespace grainpack
