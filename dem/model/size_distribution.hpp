#pragma once

#include <span>
#include <vector>

#include "dem/model/vec3.hpp"

namespace grainpack {

/// What a share is a share of. In 2D, mass means area.
enum class Basis { number, mass };

/// A share of the grains, spread between two diameters. Equal ends make a single size.
struct SizeBand {
  double low = 0;
  double high = 0;
  /// Relative to the other bands' shares.
  double share = 0;
  /// The share is spread evenly in this power of the diameter, or for 0 in its logarithm.
  double power = 0;
};

/// A distribution of diameters, as a sum of bands that do not overlap.
class SizeDistribution {
 public:
  /// Bands without a share are dropped. At least one must have one.
  SizeDistribution(std::vector<SizeBand> bands, Basis basis, int dim);

  /// `median` and `sigma` (of the natural logarithm) describe the shares on `basis`.
  static SizeDistribution log_normal(double median, double sigma, Basis basis, int dim);

  /// The part between two diameters. Throws InputError if that is empty.
  SizeDistribution trimmed(double low, double high) const;

  /// With all diameters times a factor.
  SizeDistribution scaled(double factor) const;

  int dim() const { return dim_; }
  double smallest() const { return pieces_.front().low; }
  double largest() const { return pieces_.back().high; }
  /// The volume of the average grain.
  double mean_volume() const;
  /// The share of grains, or of their mass, that is no larger than `diameter`.
  double passing(double diameter, Basis basis) const;
  /// The inverse of `passing`: d50 is `quantile(0.5, Basis::mass)`.
  double quantile(double share, Basis basis) const;

  /// The middle quantiles of `count` equal shares by number, largest first.
  std::vector<double> diameters(Index count) const { return diameters(count, 0, count); }
  /// Only those from the first up to the end. 0 threads means all.
  std::vector<double> diameters(Index count, Index first, Index end, int threads = 1) const;

 private:
  friend struct StoredGrading;

  /// Between its ends, the number of grains per unit of ln d is proportional to d^exponent.
  struct Piece {
    double low;
    double high;
    double exponent;
    double number;
    double mass;

    double share(Basis basis) const { return basis == Basis::number ? number : mass; }
  };

  SizeDistribution(std::vector<Piece> pieces, int dim);
  double exponent(const Piece& piece, Basis basis) const;
  double piece_passing(const Piece& piece, double diameter, Basis basis) const;
  double piece_quantile(const Piece& piece, double share, Basis basis) const;
  double mean_volume(const Piece& piece) const;
  void normalize();

  std::vector<Piece> pieces_;
  int dim_;
};

/// The volume of all the grains.
double solid_volume(std::span<const double> diameters, int dim, int threads = 1);

/// The count at which one grain of the coarse end, d99.9 by mass, is 1% of the solids.
///
/// From this count on, no grain of `sizes.diameters(count)` is over 1% of `count * mean_volume()`,
/// and together they are within 1% of it. A whole number, which may be too large for an Index.
double fair_count(const SizeDistribution& sizes);

}  // namespace grainpack
