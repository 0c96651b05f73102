#include "dem/speedup/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "analysis/core/compare/difference.hpp"

namespace grainpack::timing {
namespace {

/// Daemons take some percent of any machine, and on a small one that can be a fifth of a core.
constexpr double most_other_share = 0.1;
constexpr double most_other_cores_unseen = 0.25;

double log_mean(const std::vector<double>& values) {
  double mean = 0;
  for (const double value : values) mean += std::log(value) / values.size();
  return mean;
}

std::optional<Ratio> ratio(const Measured* slow, const Measured* fast, Span span) {
  if (slow == nullptr || fast == nullptr) return std::nullopt;
  return ratio_of(slow->*span, fast->*span);
}

/// Null if there is none, or it lacks that time.
const Measured* fastest_on_cpu(const Study& study, Solver solver, Index count, Span span) {
  const Measured* best = nullptr;
  for (const Measured* run : study.on_cpu(solver, count)) {
    // Where a whole command went untimed, the solves tell which back end is the one to beat.
    const Span known = ratio(best, run, span) ? span : &Measured::solve;
    if (best == nullptr || ratio(best, run, known)->value > 1) best = run;
  }
  return best != nullptr && (best->*span).median() ? best : nullptr;
}

/// Empty where the measurements do not tell.
std::optional<bool> gpu_is_ahead(const Study& study, Solver solver, Index count, Span span) {
  const Measured* best = fastest_on_cpu(study, solver, count, span);
  if (best == nullptr) return std::nullopt;
  const Case on_gpu{{solver, lm::Backend::cuda}, count};
  if (const auto lead = ratio(best, study.find(on_gpu), span)) return lead->value > 1;
  const auto missing = std::ranges::find(study.left_out, on_gpu, &LeftOut::what);
  if (missing != study.left_out.end() && missing->cause == Cause::too_slow) return false;
  return std::nullopt;
}

}  // namespace

std::string label(const Method& method) {
  std::string text = fmt::format("{} {}", name(method.backend), name(method.solver));
  if (method.backend != lm::Backend::cpu) return text;
  return fmt::format("{} on {} thread{}", text, method.threads, method.threads == 1 ? "" : "s");
}

std::string_view name(Cause cause) {
  constexpr std::array names{"too_slow", "refused", "jammed", "failed"};
  return names.at(static_cast<std::size_t>(cause));
}

std::optional<double> Samples::median() const {
  if (seconds.empty()) return std::nullopt;
  std::vector<double> sorted = seconds;
  std::ranges::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

std::optional<double> Samples::spread() const {
  if (seconds.size() < 2) return std::nullopt;
  const auto [fastest, slowest] = std::ranges::minmax(seconds);
  return (slowest - fastest) / *median();
}

std::optional<double> Samples::log_deviation() const {
  if (seconds.size() < 2) return std::nullopt;
  const double mean = log_mean(seconds);
  double squares = 0;
  for (const double one : seconds) squares += std::pow(std::log(one) - mean, 2);
  return std::sqrt(squares / (seconds.size() - 1));
}

std::optional<bool> Ratio::within_noise() const {
  if (!interval) return std::nullopt;
  return interval->low <= 1 && 1 <= interval->high;
}

std::optional<Ratio> ratio_of(const Samples& above, const Samples& below) {
  if (above.seconds.empty() || below.seconds.empty()) return std::nullopt;
  Ratio result{*above.median() / *below.median()};
  const std::size_t fewer = std::min(above.seconds.size(), below.seconds.size());
  const std::size_t more = std::max(above.seconds.size(), below.seconds.size());
  if (more < 2) return result;
  // A single run is taken to spread as the other's repeats do.
  const auto variance = [](const Samples& own, const Samples& other) {
    return std::pow(*(own.log_deviation() ? own : other).log_deviation(), 2) / own.seconds.size();
  };
  // The fewer degrees of freedom hold even if the two scatter unequally.
  const double margin = meparalel::student_t((fewer > 1 ? fewer : more) - 1) *
                        std::sqrt(variance(above, below) + variance(below, above));
  // Student's interval is about the means. If the machine has two paces, a median jumps between
  // them.
  const double centre = log_mean(above.seconds) - log_mean(below.seconds);
  result.interval = {std::min(std::exp(centre - margin), result.value / (1 + least_timing_noise)),
                     std::max(std::exp(centre + margin), result.value * (1 + least_timing_noise))};
  return result;
}

bool Load::is_busy() const {
  return other_cores.value_or(0) > std::max(most_other_share * cpus, most_other_cores_unseen) ||
         cpu_share.value_or(1) < 1 - most_other_share;
}

std::optional<double> Measured::share(std::string_view stage) const {
  if (stages.empty()) return std::nullopt;
  double own = 0;
  double all = 0;
  for (const meparalel::StageTotal& total : stages) {
    all += total.seconds;
    if (total.name == stage) own = total.seconds;
  }
  return own / all;
}

const Measured* Study::find(const Case& what) const {
  const auto found = std::ranges::find(runs, what, &Measured::what);
  return found == runs.end() ? nullptr : &*found;
}

std::vector<Index> Study::counts(Solver solver) const {
  std::set<Index> found;
  for (const Measured& run : runs) {
    if (run.what.method.solver == solver) found.insert(run.what.count);
  }
  return {found.begin(), found.end()};
}

std::vector<const Measured*> Study::on_cpu(Solver solver, Index count) const {
  std::vector<const Measured*> found;
  for (const Measured& run : runs) {
    const Method& method = run.what.method;
    if (method.solver == solver && run.what.count == count && method.backend != lm::Backend::cuda)
      found.push_back(&run);
  }
  return found;
}

std::vector<Method> Study::main_methods() const {
  const auto rank = [&](const Method& method) {
    return is_crowded(method) ? -method.threads : method.threads;
  };
  std::map<std::pair<Solver, lm::Backend>, Method> best;
  for (const Measured& run : runs) {
    const Method& method = run.what.method;
    Method& kept = best.try_emplace({method.solver, method.backend}, method).first->second;
    if (rank(method) > rank(kept)) kept = method;
  }
  std::vector<Method> methods(best.size());
  std::ranges::transform(best, methods.begin(), [](const auto& entry) { return entry.second; });
  return methods;
}

std::optional<Ratio> Study::speedup(const Measured& run, Span span) const {
  std::optional<Ratio> result =
      ratio(find({{run.what.method.solver, lm::Backend::serial}, run.what.count}), &run, span);
  if (result && run.what.method.backend == lm::Backend::serial) result->interval.reset();
  return result;
}

std::optional<double> Study::efficiency(const Measured& run) const {
  const std::optional<Ratio> gain = speedup(run, &Measured::solve);
  if (!gain || run.what.method.backend == lm::Backend::cuda) return std::nullopt;
  return gain->value / run.what.method.threads;
}

std::optional<double> Study::sparse_speedup(const Measured& run) const {
  if (run.what.method.solver == Solver::sparse) return std::nullopt;
  Case sparse = run.what;
  sparse.method.solver = Solver::sparse;
  const std::optional<Ratio> gain = ratio(&run, find(sparse), &Measured::solve);
  return gain ? std::optional(gain->value) : std::nullopt;
}

Crossover Study::crossover(Solver solver, Span span) const {
  Crossover result;
  for (const Index count : counts(solver)) {
    const std::optional<bool> ahead = gpu_is_ahead(*this, solver, count, span);
    if (!ahead) continue;
    result.compared.push_back(count);
    result.from = *ahead ? std::optional(result.from.value_or(count)) : std::nullopt;
  }
  return result;
}

std::vector<Index> Study::gpu_ties(Solver solver, Span span) const {
  std::vector<Index> ties = counts(solver);
  std::erase_if(ties, [&](Index count) {
    const auto lead = ratio(fastest_on_cpu(*this, solver, count, span),
                            find({{solver, lm::Backend::cuda}, count}), span);
    return !lead || lead->within_noise() != true;
  });
  return ties;
}

std::vector<std::string> Study::stage_names() const {
  std::vector<std::string> names;
  for (const Measured& run : runs) {
    // A new stage goes before the one that follows it in its run, which keeps each run's order.
    auto next = names.end();
    for (auto stage = run.stages.rbegin(); stage != run.stages.rend(); ++stage) {
      const auto known = std::ranges::find(names, stage->name);
      next = known != names.end() ? known : names.insert(next, stage->name);
    }
  }
  return names;
}

}  // namespace grainpack::timing
