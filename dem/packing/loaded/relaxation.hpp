#pragma once

#include "dem/packing/attempt.hpp"
#include "dem/packing/loaded/loaded_model.hpp"

namespace grainpack {

/// LM stages under a load that falls. The load is given as the strain of a typical contact, its
/// overlap over its span. Soft grains find their places in few sweeps, and hard ones keep them.
class Relaxation {
 public:
  Relaxation(Attempt& attempt, std::unique_ptr<LoadedModel> model);
  virtual ~Relaxation() = default;

  double strain() const { return model_->loading.strain; }
  const Balance& balance() const { return model_->balance(); }
  /// The mean net force on a grain, over the mean contact force.
  double unbalanced() const { return model_->unbalanced(); }

  /// Steps with much momentum, which shakes the grains into denser places.
  void shake(int steps);
  /// Lowers the strain in stages. `patience` stretches each of them.
  void ease_to(double target, double patience = 1);
  /// Goes on at this load until the forces balance. False if they will not.
  /// With `confirm`, the balance must outlast a long run, as the brink of an avalanche does not.
  bool come_to_rest(double tolerance, int most_rounds, bool confirm = false);
  /// Aims well under `equilibrium_tolerance`, and returns whether that was met.
  bool come_to_equilibrium();

 protected:
  Attempt& attempt() const { return attempt_; }
  Loading& loading() const { return model_->loading; }
  /// The sweeps in which sound crosses a region that behaves as a solid.
  double response() const { return 1 / std::sqrt(strain()); }
  /// Starts from rest, and makes about so many sweeps, unless the bed has come to a standstill.
  void run(double sweeps, double memory);
  /// Adjusts the bed or the loads to the strain, before every step.
  virtual void adjust() {}
  /// Whether the load is the one that was set.
  virtual bool on_target() const { return true; }

 private:
  /// Returns whether the grains moved.
  bool step(int sweeps, int memory);

  Attempt& attempt_;
  std::unique_ptr<LoadedModel> model_;
};

/// The most unbalanced force that a bed may have and be called stressed or settled.
inline constexpr double equilibrium_tolerance = 1e-3;

}  // namespace grainpack
