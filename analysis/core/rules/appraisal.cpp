#include <algorithm>
#include <numeric>

#include "analysis/core/rules/rules.hpp"
#include "analysis/core/timeline/periods.hpp"

namespace meparalel {
namespace {

/// A saving under this share of the GPU's part of the run is lost among the noise of most programs.
constexpr double least_working_share = 0.05;
/// A finding is of the stage that holds this share of its time, and else of the whole run.
constexpr double own_stage_share = 0.8;

}  // namespace

Appraisal::Appraisal(const Profile& profile, double working)
    : profile_(profile),
      path_(profile.trace),
      stage_of_(profile.trace.operations.size(), profile.stages.size()),
      least_saving_(least_working_share * working) {
  for (std::size_t k = 0; k < profile.stages.size(); ++k) {
    for (const std::size_t operation : profile.stages[k].operations) stage_of_[operation] = k;
  }
}

void Appraisal::add(Finding finding, const std::vector<std::size_t>& operations, double factor,
                    double cost) {
  if (operations.empty() || !(factor < 1)) return;
  std::vector<double> factors(stage_of_.size(), 1);
  for (const std::size_t k : operations) factors[k] = factor;
  finding.saved_seconds = path_.saving(factors) - cost;
  add_for_operations(std::move(finding), operations);
}

void Appraisal::add_for_operations(Finding finding, const std::vector<std::size_t>& operations) {
  std::vector<double> shares(profile_.stages.size() + 1);
  for (const std::size_t k : operations) shares[stage_of_[k]] += trace().operations[k].seconds();
  keep(std::move(finding), shares);
}

void Appraisal::add_for_times(Finding finding, const std::vector<Period>& times) {
  // Tracing lengthens the gaps, so more is asked of them.
  if (finding.saved_seconds < 2 * least_saving_) return;
  std::vector<double> shares(profile_.stages.size() + 1);
  for (const Period& time : times) shares.back() += time.end - time.begin;
  for (const Stretch& stretch : profile_.timeline) {
    const double seconds = time_within(times, {stretch.begin, stretch.end});
    shares[stretch.stage] += seconds;
    shares.back() -= seconds;
  }
  keep(std::move(finding), shares);
}

void Appraisal::keep(Finding finding, const std::vector<double>& shares) {
  const std::size_t most = std::ranges::max_element(shares) - shares.begin();
  if (most < profile_.stages.size() &&
      shares[most] >= own_stage_share * std::accumulate(shares.begin(), shares.end(), 0.0)) {
    finding.stage = profile_.stages[most].name;
  }
  if (finding.saved_seconds > least_saving_) findings_.push_back(std::move(finding));
}

}  // namespace meparalel
