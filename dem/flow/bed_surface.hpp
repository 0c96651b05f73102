// The surfaces of all the grains of a bed, for a mesher.
#pragma once

#include <functional>

#include "dem/flow/grain_shells.hpp"
#include "dem/job/packing.hpp"

namespace grainpack {

struct SurfaceOptions {
  Faceting faceting;
  /// Shares of the diameter, of which at most one is above 0.
  double shrink = 0;
  double bridge = 0;
};

/// What becomes of a grain that crosses a periodic face. Either way it shows on both sides.
enum class PeriodicFaces { cut, whole };

/// The most by which an STL file, whose numbers are floats, rounds the coordinates of a box.
double stl_rounding(const Domain& box);

/// A shell for each body and each bridge. A bed of one shape keeps only that shape's.
class BedSurface {
 public:
  /// Refers to the packing, which is in 3D.
  BedSurface(const Packing& packing, const SurfaceOptions& options, int threads = 0);

  /// The same shells at each call.
  void for_each_shell(PeriodicFaces faces, const std::function<void(const Shell&)>& visit) const;

 private:
  const Packing& packing_;
  /// The share of its radius by which a vertex may move, and stay out of a shrunken gap.
  double leeway_;
  std::vector<Shell> templates_;
  std::vector<Shell> bridges_;
};

}  // namespace grainpack
