// The gradient vanishes on a plateau as it does at a minimum: where an exponential has saturated, a
// peak lies off the data, or unknowns run off together. Only far probes tell the two apart.
#pragma once

#include <functional>
#include <span>
#include <vector>

namespace lm {

struct Point {
  std::vector<double> x;
  std::vector<double> residuals;
  double cost = 0;
};

struct Survey {
  /// The lowest point seen, which may be the centre.
  Point best;
  /// The cost is level without end in some direction that matters elsewhere.
  bool plateau = false;
};

/// How the residuals depend on the unknowns at a point.
struct Sensitivity {
  /// As Problem::jacobian writes it.
  std::span<const double> jacobian;
  /// For each unknown, the norm of its column, and its typical size.
  std::span<const double> slopes;
  std::span<const double> typical;
};

/// Probes over many orders of magnitude along the unknowns that have next to no effect, alone or
/// together. Most minima have none, and cost no probe. `evaluate` completes a point from its x.
Survey survey_around(const Point& centre, const Sensitivity& sensitivity,
                     const std::function<void(Point&)>& evaluate);

}  // namespace lm
