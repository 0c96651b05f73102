#include "dem/shape/calipers.hpp"

#include <numbers>

namespace grainpack {
namespace {

struct CaliperTuning {
  /// The samples of a half circle or a hemisphere lie about this angle apart.
  static constexpr double spacing = 0.1;
  /// Each face has a dip of its own, so this many of the thinnest samples are followed down.
  static constexpr std::size_t followed = 8;
  static constexpr double least_step = 1e-9;
  /// A dip may be a narrow crease, so a step is tried in so many directions before it is halved.
  static constexpr int tries = 24;
  /// Bounds the way along a crease that hardly falls.
  static constexpr int most_steps = 3000;
  /// A principal axis is exact, and is kept unless another is thinner by this share.
  static constexpr double tie = 1e-9;
};

constexpr double golden_angle = std::numbers::pi * 0.7639320225002103;

struct Span {
  Vec3 direction;
  double extent;
};

/// `sideways(direction, k)` is the k-th way in which a direction may be tilted.
template <class Sideways>
Span thinnest(const GrainShape& shape, std::span<const Vec3> preferred,
              const std::vector<Vec3>& samples, const Sideways& sideways) {
  using Tuning = CaliperTuning;
  const auto span_along = [&](Vec3 v) { return Span{v, extent_along(shape, v)}; };
  Span best{{}, INFINITY};
  const auto consider = [&](const Span& span) {
    if (span.extent < (1 - Tuning::tie) * best.extent) best = span;
  };
  for (const Vec3 axis : preferred) consider(span_along(axis));
  // The thinnest way across an ellipsoid or a body of revolution is a principal axis.
  if (shape.is_round || shape.kind == ShapeKind::ellipsoid) return best;

  std::vector<Span> starts(samples.size());
  std::ranges::transform(samples, starts.begin(), span_along);
  std::ranges::stable_sort(starts, {}, &Span::extent);
  for (Span span : std::span(starts).first(Tuning::followed)) {
    double step = Tuning::spacing / 2;
    for (int k = 0, failures = 0; k < Tuning::most_steps && step > Tuning::least_step; ++k) {
      const Span next = span_along(normalized(span.direction + step * sideways(span.direction, k)));
      failures = next.extent < span.extent ? 0 : failures + 1;
      if (failures == 0) span = next;
      if (failures > 0 && failures % Tuning::tries == 0) step /= 2;
    }
    consider(span);
  }
  return best;
}

Vec3 around(Vec3 axis, double angle) {
  const Vec3 first = normalized(cross(axis, unit_vector(std::abs(axis.x) < 0.6 ? 0 : 1)));
  return std::cos(angle) * first + std::sin(angle) * cross(axis, first);
}

Vec3 thinnest_of_all(const GrainShape& shape) {
  constexpr double spacing = CaliperTuning::spacing;
  constexpr int count = static_cast<int>(2 * std::numbers::pi / (spacing * spacing));
  std::vector<Vec3> samples;
  for (int k = 0; k < count; ++k) {
    const double z = (k + 0.5) / count;
    samples.push_back(
        rotate(shape.principal,
               Vec3{0, 0, z} + std::sqrt(1 - z * z) * around({0, 0, 1}, k * golden_angle)));
  }
  const auto sideways = [](Vec3 direction, int k) { return around(direction, k * golden_angle); };
  return thinnest(shape, axes_of(shape.principal), samples, sideways).direction;
}

Vec3 thinnest_across(const GrainShape& shape, Vec3 axis) {
  constexpr int count = static_cast<int>(std::numbers::pi / CaliperTuning::spacing);
  std::vector<Vec3> samples(count);
  for (int k = 0; k < count; ++k) samples[k] = around(axis, k * std::numbers::pi / count);
  std::vector<Vec3> principal;
  for (const Vec3 each : axes_of(shape.principal)) {
    if (std::abs(dot(each, axis)) < CaliperTuning::tie) principal.push_back(each);
  }
  const auto sideways = [&](Vec3 direction, int k) {
    return (k % 2 == 0 ? 1 : -1) * cross(axis, direction);
  };
  return thinnest(shape, principal, samples, sideways).direction;
}

}  // namespace

double extent_along(const GrainShape& shape, Vec3 direction) {
  return dot(shape.farthest(direction) - shape.farthest(-1 * direction), direction);
}

Tensor caliper_axes(const GrainShape& shape) {
  const Vec3 first = shape.dim == 3 ? thinnest_of_all(shape) : Vec3{0, 0, 1};
  const Vec3 second = thinnest_across(shape, first);
  const Vec3 third = cross(first, second);
  return shape.dim == 3 ? Tensor{first, second, third} : Tensor{second, third, first};
}

}  // namespace grainpack
