#include "dem/measure/orientation.hpp"

namespace grainpack {
namespace {

/// The sum of the fourth tensor powers of some unit vectors.
struct FourthMoment {
  /// The products of two coordinates, weighted so that their dot product is the square of the
  /// vectors'.
  static constexpr int pairs = 6;
  std::array<std::array<double, pairs>, pairs> sum{};

  void add(Vec3 v) {
    const double root = std::sqrt(2.0);
    const std::array products{v.x * v.x,        v.y * v.y,        v.z * v.z,
                              root * v.x * v.y, root * v.y * v.z, root * v.z * v.x};
    for (int row = 0; row < pairs; ++row) {
      for (int column = 0; column < pairs; ++column)
        sum[row][column] += products[row] * products[column];
    }
  }

  /// The sum of the fourth powers of the cosines between all pairs of the vectors.
  double squared() const {
    double total = 0;
    for (const auto& row : sum) {
      for (const double entry : row) total += entry * entry;
    }
    return total;
  }
};

}  // namespace

OrientationOrder measure_orientation(const Packing& packing) {
  const int dim = packing.container.dim();
  Tensor second{};
  FourthMoment fourth;
  double count = 0;
  for (const Body& body : packing.bodies) {
    if (!packing.is_measured(body.position)) continue;
    const GrainShape& shape = packing.shape_of(body);
    add_outer(second, 1, rotate(body.orientation, shape.axis));
    const Tensor axes = axes_of(body.orientation * shape.principal);
    for (int k = 0; k < dim; ++k) fourth.add(axes[k]);
    ++count;
  }
  if (count == 0) return {};
  const Eigensystem spread = eigensystem(second);
  const Vec3& values = spread.values;
  const int most = values.x >= std::max(values.y, values.z) ? 0 : values.y >= values.z ? 1 : 2;
  // For two frames at random, and for two that are alike.
  const double least_likeness = dim == 3 ? 1.8 : 1.5;
  const double likeness = fourth.squared() / (count * count);
  return {(dim * values[most] / count - 1) / (dim - 1), rotate(spread.frame, unit_vector(most)),
          std::sqrt(std::max(likeness - least_likeness, 0.0) / (dim - least_likeness))};
}

}  // namespace grainpack
