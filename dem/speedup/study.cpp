#include "dem/speedup/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace grainpack::timing {
namespace {

std::optional<double> ratio(const Measured* slow, const Measured* fast, Span span) {
  if (slow == nullptr || fast == nullptr) return std::nullopt;
  const std::optional<double> above = (slow->*span).median();
  const std::optional<double> below = (fast->*span).median();
  if (!above || !below) return std::nullopt;
  return *above / *below;
}

/// Empty where the measurements do not tell.
std::optional<bool> gpu_is_ahead(const Study& study, Solver solver, Index count, Span span) {
  const Measured* serial = study.find({{solver, lm::Backend::serial}, count});
  const Measured* threads = study.find({{solver, lm::Backend::cpu}, count});
  const Case on_gpu{{solver, lm::Backend::cuda}, count};
  // Where a whole command went untimed, the solves tell which back end is the one to beat.
  const double gain =
      ratio(serial, threads, span).value_or(ratio(serial, threads, &Measured::solve).value_or(0));
  const Measured* best = serial == nullptr || gain > 1 ? threads : serial;
  if (best == nullptr || !(best->*span).median()) return std::nullopt;

  if (const auto lead = ratio(best, study.find(on_gpu), span)) return *lead > 1;
  const auto missing = std::ranges::find(study.left_out, on_gpu, &LeftOut::what);
  if (missing != study.left_out.end() && missing->cause == Cause::too_slow) return false;
  return std::nullopt;
}

}  // namespace

std::string label(const Method& method) {
  return fmt::format("{} {}", name(method.backend), name(method.solver));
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

std::optional<double> Study::speedup(const Measured& run, Span span) const {
  return ratio(find({{run.what.method.solver, lm::Backend::serial}, run.what.count}), &run, span);
}

std::optional<double> Study::sparse_speedup(const Measured& run) const {
  if (run.what.method.solver == Solver::sparse) return std::nullopt;
  return ratio(&run, find({{Solver::sparse, run.what.method.backend}, run.what.count}),
               &Measured::solve);
}

Crossover Study::crossover(Solver solver, Span span) const {
  Crossover result;
  for (const Measured& run : runs) {
    const Index count = run.what.count;
    const bool seen = !result.compared.empty() && result.compared.back() == count;
    if (run.what.method.solver != solver || seen) continue;
    const std::optional<bool> ahead = gpu_is_ahead(*this, solver, count, span);
    if (!ahead) continue;
    result.compared.push_back(count);
    result.from = *ahead ? std::optional(result.from.value_or(count)) : std::nullopt;
  }
  return result;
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
