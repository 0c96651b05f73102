// The densities of a bed's layers, while it is made and at its end.
#pragma once

#include "dem/job/checkpoint.hpp"
#include "dem/job/job.hpp"
#include "dem/job/packing.hpp"

namespace grainpack {

class PackingTrial;

/// Finds the solid fraction that each layer has now, wherever its grains have got to.
class LayerGauge {
 public:
  explicit LayerGauge(PackingTrial& trial);

  /// A layer lies between the levels below which there are the solids of the layers under it, and
  /// those with its own.
  std::vector<double> fractions() const;

 private:
  double height_of(double volume) const;

  PackingTrial& trial_;
  /// Of the solids, up to each layer's top.
  std::vector<double> shares_;
  /// The container's volume below equal steps of height.
  std::vector<double> volumes_;
  double step_ = 0;
};

/// As its grains move apart, a dense layer of a free bed pushes its way into a loose one. A wall
/// between them would leave a seam. So after every few steps, the grains on both sides of each
/// interface are moved back together, until they are apart and each layer has its solids.
struct HoldLayers {
  int round = 0;

  bool advance(PackingTrial& trial);
  void exchange(const Archive& archive) { archive("stage.round", round); }
};

/// For a free bed whose grains do not come apart. It names the layer that is nearest to jamming.
[[noreturn]] void refuse_densest_layer(const Job& job);

/// Unless each layer of a packing has the density that it was given, this ends the trial for a
/// fresh start, or throws. So it does where a settled layer without one has the wrong height.
bool check_layers(PackingTrial& trial, const Packing& packing);

}  // namespace grainpack
