#include "dem/measure/orientation.hpp"

namespace grainpack {
namespace {

/// Weighted unit vectors, as the sums of their tensor powers.
class FourfoldSum {
 public:
  void add(double weight, Vec3 v) {
    const double root = std::sqrt(2.0);
    const std::array products{v.x * v.x,        v.y * v.y,        v.z * v.z,
                              root * v.x * v.y, root * v.y * v.z, root * v.z * v.x};
    weight_ += weight;
    for (int row = 0; row < pairs; ++row) {
      second_[row] += weight * products[row];
      for (int column = 0; column < pairs; ++column)
        fourth_[row][column] += weight * products[row] * products[column];
    }
  }

  void operator+=(const FourfoldSum& more) {
    weight_ += more.weight_;
    for (int row = 0; row < pairs; ++row) {
      second_[row] += more.second_[row];
      for (int column = 0; column < pairs; ++column)
        fourth_[row][column] += more.fourth_[row][column];
    }
  }

  /// The weighted sum, over all pairs of the vectors, of the fourth harmonic of their angle. That
  /// is Legendre's polynomial, or in 2D Chebyshev's.
  double likeness(int dim) const {
    double squares = 0;
    double fourths = 0;
    for (int row = 0; row < pairs; ++row) {
      squares += second_[row] * second_[row];
      for (const double entry : fourth_[row]) fourths += entry * entry;
    }
    return dim == 3 ? (35 * fourths - 30 * squares + 3 * weight_ * weight_) / 8
                    : 8 * fourths - 8 * squares + weight_ * weight_;
  }

 private:
  /// The products of two coordinates, weighted so that their dot product is the square of the
  /// vectors'.
  static constexpr int pairs = 6;
  double weight_ = 0;
  std::array<double, pairs> second_{};
  std::array<std::array<double, pairs>, pairs> fourth_{};
};

}  // namespace

OrientationOrder measure_orientation(const Packing& packing) {
  const int dim = packing.container.dim();
  Tensor second{};
  FourfoldSum fourfold;
  // This gives a frame a likeness of 1 with itself.
  const double frame_weight = dim == 3 ? 2 / std::sqrt(21.0) : 0.5;
  double count = 0;
  for (const Body& body : packing.bodies) {
    const GrainShape& shape = packing.shape_of(body);
    if (!packing.is_measured(body.position) || shape.is_single_sphere()) continue;
    add_outer(second, 1, rotate(body.orientation, shape.axis));
    if (shape.is_round) fourfold.add(1, rotate(body.orientation, shape.axis));
    for (int k = 0; k < dim && !shape.is_round; ++k)
      fourfold.add(frame_weight, rotate(body.orientation, shape.calipers[k]));
    ++count;
  }
  lm::Communicator& processes = packing.processes();
  count = processes.sum(count);
  if (count == 0) return {};
  processes.join_each(std::span<Vec3>(second), std::plus());
  fourfold = processes.sum(fourfold);
  const Eigensystem spread = eigensystem(second);
  const Vec3& values = spread.values;
  const int most = values.x >= std::max(values.y, values.z) ? 0 : values.y >= values.z ? 1 : 2;
  return {(dim * values[most] / count - 1) / (dim - 1), rotate(spread.frame, unit_vector(most)),
          std::sqrt(std::max(fourfold.likeness(dim), 0.0)) / count};
}

}  // namespace grainpack
