#include "dem/model/size_distribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "dem/model/errors.hpp"
#include "dem/model/grain.hpp"
#include "dem/model/size_curves.hpp"
#include "lm_optimizer/exec/host_loops.hpp"

namespace grainpack {
namespace {

/// The integral of exp(rate u) from 0 to `span`.
double integral(double rate, double span) {
  return rate == 0 ? span : std::expm1(rate * span) / rate;
}

}  // namespace

SizeDistribution::SizeDistribution(std::vector<SizeBand> bands, Basis basis, int dim) : dim_(dim) {
  std::ranges::sort(bands, {}, [](const SizeBand& band) { return std::pair(band.low, band.high); });
  for (const SizeBand& band : bands) {
    if (band.share <= 0) continue;
    const double rate = band.power - (basis == Basis::mass ? dim : 0);
    Piece piece{.low = band.low, .high = band.high, .exponent = rate, .number = band.share};
    if (basis == Basis::mass) piece.number /= mean_volume(piece);
    pieces_.push_back(piece);
  }
  normalize();
}

SizeDistribution::SizeDistribution(std::vector<Piece> pieces, int dim)
    : pieces_(std::move(pieces)), dim_(dim) {
  normalize();
}

SizeDistribution SizeDistribution::log_normal(double median, double sigma, Basis basis, int dim) {
  // Bands this narrow put every quantile within 1e-5 sigma of the smooth curve's, in ln d.
  constexpr double width = 1.0 / 256;
  const double number_median =
      basis == Basis::mass ? median * std::exp(-dim * sigma * sigma) : median;
  std::vector<SizeBand> bands;
  // The mass peaks `dim * sigma` deviations higher than the number.
  for (int k = 0; k * width < 2 * normal_reach + dim * sigma; ++k) {
    const double z = k * width - normal_reach;
    bands.push_back({.low = number_median * std::exp(sigma * z),
                     .high = number_median * std::exp(sigma * (z + width)),
                     .share = normal_between(z, z + width)});
  }
  return {std::move(bands), Basis::number, dim};
}

SizeDistribution SizeDistribution::trimmed(double low, double high) const {
  std::vector<Piece> kept;
  for (const Piece& piece : pieces_) {
    Piece part = piece;
    part.low = std::max(piece.low, low);
    part.high = std::min(piece.high, high);
    if (part.low > part.high) continue;
    if (piece.low < piece.high) {
      const double rate = piece.exponent;
      part.number *= std::pow(part.low / piece.low, rate) *
                     integral(rate, std::log(part.high / part.low)) /
                     integral(rate, std::log(piece.high / piece.low));
    }
    if (part.number > 0) kept.push_back(part);
  }
  if (kept.empty()) {
    throw InputError(
        fmt::format("no grain has a size from {:g} to {:g}; they run from {:g} to {:g}", low, high,
                    smallest(), largest()));
  }
  return {std::move(kept), dim_};
}

SizeDistribution SizeDistribution::scaled(double factor) const {
  std::vector<Piece> pieces = pieces_;
  for (Piece& piece : pieces) {
    piece.low *= factor;
    piece.high *= factor;
  }
  return {std::move(pieces), dim_};
}

double SizeDistribution::mean_volume() const {
  double volume = 0;
  for (const Piece& piece : pieces_) volume += piece.number * mean_volume(piece);
  return volume;
}

double SizeDistribution::passing(double diameter, Basis basis) const {
  double share = 0;
  for (const Piece& piece : pieces_) {
    share += piece.share(basis) * piece_passing(piece, diameter, basis);
  }
  return std::min(share, 1.0);
}

double SizeDistribution::quantile(double share, Basis basis) const {
  // A share that ends a band, but for rounding, must not jump the gap that may follow.
  constexpr double rounding = 1e-14;
  for (const Piece& piece : pieces_) {
    if (share <= piece.share(basis) + rounding) {
      return piece_quantile(piece, share / piece.share(basis), basis);
    }
    share -= piece.share(basis);
  }
  return largest();
}

std::vector<double> SizeDistribution::diameters(Index count, Index first, Index end,
                                                int threads) const {
  auto sizes = lm::long_vector<double>(threads, end - first);
  const auto fill = [&](Index, Index from, Index to) {
    // Counting from the top keeps the rare large grains, which hold the mass, exact.
    auto piece = pieces_.rbegin();
    double above = 0;
    for (Index k = from; k < to; ++k) {
      const double share = (static_cast<double>(first + k) + 0.5) / static_cast<double>(count);
      while (share > above + piece->number && piece + 1 != pieces_.rend()) above += piece++->number;
      sizes[k] = piece_quantile(*piece, 1 - (share - above) / piece->number, Basis::number);
    }
  };
  lm::for_each_chunk(lm::or_all_threads(threads), end - first, fill, lm::light_chunk);
  return sizes;
}

double SizeDistribution::exponent(const Piece& piece, Basis basis) const {
  return piece.exponent + (basis == Basis::mass ? dim_ : 0);
}

double SizeDistribution::piece_passing(const Piece& piece, double diameter, Basis basis) const {
  if (diameter >= piece.high) return 1;
  if (diameter <= piece.low) return 0;
  const double rate = exponent(piece, basis);
  return integral(rate, std::log(diameter / piece.low)) /
         integral(rate, std::log(piece.high / piece.low));
}

double SizeDistribution::piece_quantile(const Piece& piece, double share, Basis basis) const {
  if (piece.low == piece.high || share <= 0) return piece.low;
  if (share >= 1) return piece.high;
  const double rate = exponent(piece, basis);
  const double span = std::log(piece.high / piece.low);
  const double u = rate == 0 ? share * span : std::log1p(share * std::expm1(rate * span)) / rate;
  return std::clamp(piece.low * std::exp(u), piece.low, piece.high);
}

double SizeDistribution::mean_volume(const Piece& piece) const {
  const double volume = grain_volume(piece.low, dim_);
  if (piece.low == piece.high) return volume;
  const double span = std::log(piece.high / piece.low);
  return volume * integral(piece.exponent + dim_, span) / integral(piece.exponent, span);
}

void SizeDistribution::normalize() {
  assert(!pieces_.empty());
  double number = 0;
  for (const Piece& piece : pieces_) number += piece.number;
  for (Piece& piece : pieces_) piece.number /= number;
  const double volume = mean_volume();
  for (Piece& piece : pieces_) piece.mass = piece.number * mean_volume(piece) / volume;
}

double solid_volume(std::span<const double> diameters, int dim, int threads) {
  // Extended precision, because the asked fraction is met to rounding for 1e8 grains too.
  const auto volume = [&](Index k) -> long double { return grain_volume(diameters[k], dim); };
  return static_cast<double>(lm::reduce_on_host(threads, std::ssize(diameters), volume));
}

double fair_count(const SizeDistribution& sizes) {
  // Not the very largest size, which a log-normal curve does not have. A size gets a grain only
  // once half a grain is due, so none of the last 0.1% of the mass is over 0.2% of the solids.
  const double coarse = grain_volume(sizes.quantile(0.999, Basis::mass), sizes.dim());
  // Rounding must not turn a whole number into the next one.
  constexpr double rounding = 1e-12;
  return std::ceil(100 * coarse / sizes.mean_volume() * (1 - rounding));
}

}  // namespace grainpack
