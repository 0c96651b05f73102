#include "dem/speedup/amdahl.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/core/compare/difference.hpp"

namespace grainpack::timing {
namespace {

/// A wider interval spans half of all the shares that there are.
constexpr double widest_share_margin = 0.25;

/// The law is linear in its unknowns: T = a + b / p. Noise grows with the time, so each equation is
/// divided by its T, and reads a * serial + b * parallel = 1.
struct AmdahlEquation {
  double serial;
  double parallel;
  /// Relative, at 95%, from the repeats.
  double noise;
};

}  // namespace

bool AmdahlFit::holds() const {
  return one_thread_seconds > 0 && margin < widest_share_margin && share + margin >= 0 &&
         share - margin <= 1;
}

double AmdahlFit::serial_share() const { return std::clamp(share, 0.0, 1.0); }

meparalel::Interval AmdahlFit::interval() const {
  return {std::max(share - margin, 0.0), std::min(share + margin, 1.0)};
}

double AmdahlFit::seconds_on(double count_of_threads) const {
  return one_thread_seconds * (serial_share() + (1 - serial_share()) / count_of_threads);
}

std::optional<AmdahlFit> fit_amdahl(const Study& study, Solver solver, Index count) {
  // Serial and one thread run the same code, so their samples are pooled.
  std::map<int, Samples> by_threads;
  for (const Measured* run : study.on_cpu(solver, count)) {
    if (study.is_crowded(run->what.method)) continue;
    std::ranges::copy(run->solve.seconds,
                      std::back_inserter(by_threads[run->what.method.threads].seconds));
  }
  if (by_threads.size() < least_amdahl_points) return std::nullopt;

  AmdahlFit fit;
  std::vector<AmdahlEquation> equations;
  for (const auto& [threads, samples] : by_threads) {
    fit.threads.push_back(threads);
    const double seconds = *samples.median();
    const std::size_t runs = samples.seconds.size();
    const double noise =
        runs > 1 ? meparalel::student_t(runs - 1) * *samples.log_deviation() / std::sqrt(runs) : 0;
    equations.push_back(
        {1 / seconds, 1 / (seconds * threads), std::max(noise, least_timing_noise)});
  }

  double ss = 0;
  double sp = 0;
  double pp = 0;
  for (const AmdahlEquation& row : equations) {
    ss += row.serial * row.serial;
    sp += row.serial * row.parallel;
    pp += row.parallel * row.parallel;
  }
  // What one equation adds to a and to b, by the inverse of the normal matrix.
  const auto part_of = [&, determinant = ss * pp - sp * sp](const AmdahlEquation& row) {
    return std::pair{(pp * row.serial - sp * row.parallel) / determinant,
                     (ss * row.parallel - sp * row.serial) / determinant};
  };
  double a = 0;
  double b = 0;
  for (const AmdahlEquation& row : equations) {
    a += part_of(row).first;
    b += part_of(row).second;
  }
  fit.one_thread_seconds = a + b;
  fit.share = a / (a + b);

  // The margin is the greater of what the repeats and the misfit give: either may be small by luck.
  double misfit = 0;
  double leverage = 0;
  double from_repeats = 0;
  for (const AmdahlEquation& row : equations) {
    const auto [on_a, on_b] = part_of(row);
    const double on_share = (b * on_a - a * on_b) / std::pow(a + b, 2);
    misfit += std::pow(a * row.serial + b * row.parallel - 1, 2);
    leverage += on_share * on_share;
    from_repeats += std::pow(on_share * row.noise, 2);
  }
  const std::size_t freedom = equations.size() - 2;
  fit.margin = std::max(std::sqrt(from_repeats),
                        meparalel::student_t(freedom) * std::sqrt(leverage * misfit / freedom));
  return fit;
}

}  // namespace grainpack::timing
