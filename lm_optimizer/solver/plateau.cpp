#include "lm_optimizer/solver/plateau.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace lm {
namespace {

/// An unknown is idle if a change by its own size moves the residuals by less than this share.
constexpr double idle_share = 1e-4;
/// Groups are sought among so many unknowns, those that have grown most. Each doubles the work.
constexpr std::size_t most_grouped = 8;
/// A cost or a residual that changes by less than this share is level.
constexpr double level_share = 1e-6;
/// Probes double up to 2 to the first power, since the edge of a plateau is seldom farther. Then
/// they hurry on to the second, past which a term is lost in the rounding of a sum.
constexpr int near_doublings = 12;
constexpr int far_doublings = 60;

using UnknownSet = std::vector<std::size_t>;

class Surveyor {
 public:
  Surveyor(const Point& centre, std::span<const double> typical,
           const std::function<void(Point&)>& evaluate)
      : centre_(centre), typical_(typical), evaluate_(evaluate), survey_{centre}, probe_(centre) {}

  /// Scales the unknowns together, up and down and with either sign. Returns whether they matter.
  bool scan(const UnknownSet& unknowns) {
    bool matter = false;
    bool endless = false;
    for (const double sign : {1, -1}) {
      bool level = false;
      for (int power = -far_doublings; power <= far_doublings;
           power += -near_doublings <= power && power < near_doublings ? 1 : 4) {
        if (!probe(unknowns, std::ldexp(sign, power))) continue;
        matter = matter || changes_a_misfit();
        level = power > 0 && probe_.cost <= (1 + level_share) * centre_.cost;
      }
      endless = endless || level;
    }
    survey_.plateau = survey_.plateau || (matter && endless);
    return matter;
  }

  const Survey& survey() const { return survey_; }

 private:
  /// Returns whether the cost there is finite.
  bool probe(const UnknownSet& unknowns, double factor) {
    probe_.x = centre_.x;
    for (const std::size_t j : unknowns) {
      probe_.x[j] = factor * (centre_.x[j] != 0 ? centre_.x[j] : typical_[j]);
    }
    evaluate_(probe_);
    if (probe_.cost < survey_.best.cost) survey_.best = probe_;
    return std::isfinite(probe_.cost);
  }

  /// Residuals that are 0 cannot be bettered, as those of a penalty that is not in force.
  bool changes_a_misfit() const {
    for (std::size_t i = 0; i < centre_.residuals.size(); ++i) {
      const double misfit = std::abs(centre_.residuals[i]);
      if (misfit * misfit > level_share * centre_.cost &&
          std::abs(std::abs(probe_.residuals[i]) - misfit) > level_share * misfit) {
        return true;
      }
    }
    return false;
  }

  const Point& centre_;
  std::span<const double> typical_;
  const std::function<void(Point&)>& evaluate_;
  Survey survey_;
  Point probe_;
};

/// Sets of unknowns that have next to no effect when they are scaled together, as a numerator and
/// a denominator that have outgrown all else.
std::vector<UnknownSet> idle_groups(const UnknownSet& candidates, std::span<const double> x,
                                    std::span<const double> jacobian, double idle_change) {
  std::vector<UnknownSet> groups;
  std::vector<double> change(jacobian.size() / x.size());
  // In the order of the Gray code, each set differs from the last by one member.
  for (unsigned count = 1; count < 1U << candidates.size(); ++count) {
    const unsigned members = count ^ (count >> 1);
    const int flipped = std::countr_zero(count);
    const std::size_t j = candidates[flipped];
    const double step = (members >> flipped & 1) != 0 ? x[j] : -x[j];
    double sum = 0;
    for (std::size_t i = 0; i < change.size(); ++i) {
      change[i] += jacobian[i * x.size() + j] * step;
      sum += change[i] * change[i];
    }
    if (std::has_single_bit(members) || std::sqrt(sum) > idle_change) continue;
    UnknownSet& group = groups.emplace_back();
    for (std::size_t k = 0; k < candidates.size(); ++k) {
      if ((members >> k & 1) != 0) group.push_back(candidates[k]);
    }
  }
  return groups;
}

}  // namespace

Survey survey_around(const Point& centre, const Sensitivity& sensitivity,
                     const std::function<void(Point&)>& evaluate) {
  const std::span<const double> typical = sensitivity.typical;
  const double idle_change = idle_share * std::sqrt(2 * centre.cost);
  UnknownSet idle;
  UnknownSet active;
  for (std::size_t j = 0; j < centre.x.size(); ++j) {
    const double size = std::abs(centre.x[j]);
    if (sensitivity.slopes[j] * std::max(size, typical[j]) <= idle_change) idle.push_back(j);
    if (sensitivity.slopes[j] * size > idle_change) active.push_back(j);
  }
  const auto growth = [&](std::size_t j) { return std::abs(centre.x[j]) / typical[j]; };
  std::ranges::stable_sort(active, std::greater(), growth);
  active.resize(std::min(active.size(), most_grouped));

  Surveyor surveyor(centre, typical, evaluate);
  bool any_matters = idle.size() < centre.x.size();
  for (const std::size_t j : idle) any_matters = surveyor.scan({j}) || any_matters;
  if (idle.size() > 1) any_matters = surveyor.scan(idle) || any_matters;
  for (const UnknownSet& group : idle_groups(active, centre.x, sensitivity.jacobian, idle_change)) {
    surveyor.scan(group);
  }
  Survey survey = surveyor.survey();
  survey.plateau = survey.plateau || !any_matters;
  return survey;
}

}  // namespace lm
