#include "dem/protocols/advice.hpp"

#include <fmt/format.h>

#include <utility>

namespace grainpack {
namespace {

struct AdviceTuning {
  /// The advice is at most so far under a solid fraction that fails.
  static constexpr double closeness = 0.007;
  /// The first try is this far under the likely limit. Nearer to it, a run takes much longer.
  static constexpr double margin = 0.003;
  /// Solid fractions are advised in thousandths.
  static constexpr double steps_per_fraction = 1000;
};

/// A number of steps that works, and is close to one that does not, or 0. Each step adds so much to
/// the solid fraction.
Index most_that_works(const Capacity& capacity, double step,
                      const std::function<bool(Index)>& works) {
  const auto steps_in = [&](double fraction) { return static_cast<Index>(fraction / step); };
  const Index close = std::max<Index>(steps_in(AdviceTuning::closeness), 1);
  // Rounding must not let the job itself be tried again.
  Index fails = steps_in(std::min(capacity.too_much, capacity.asked) * (1 - 1e-9)) + 1;
  Index good = std::min(steps_in(capacity.likely - AdviceTuning::margin), fails - 1);
  for (Index stride = close; good > 0 && !works(good); stride *= 2) {
    fails = good;
    good = std::max(good - stride, good / 2);
  }
  good = std::max<Index>(good, 0);
  while (fails - good > close) {
    const Index middle = (good + fails) / 2;
    (works(middle) ? good : fails) = middle;
  }
  return good;
}

std::string advise_count(Job job, const Capacity& capacity, const TryJob& packs) {
  const bool has_fraction = std::exchange(job.solid_fraction, std::nullopt).has_value();
  const double step = capacity.asked / static_cast<double>(job.count.value());
  const Index count = most_that_works(capacity, step, [&](Index fewer) {
    job.count = fewer;
    return packs(job);
  });
  if (count == 0) return "; use a larger container";
  return fmt::format("; ask for --count {} or fewer{}", count,
                     has_fraction ? ", and leave out the solid fraction" : "");
}

/// The numbers as a user would type them, and the solid fractions that the program reads from them.
struct Amount {
  std::string text;
  std::vector<double> fractions;
};

Amount amount_of(Index thousandths, bool with_void_ratio) {
  constexpr double whole = AdviceTuning::steps_per_fraction;
  const double fraction = static_cast<double>(thousandths) / whole;
  const double porosity = (whole - static_cast<double>(thousandths)) / whole;
  const double ratio = std::ceil(whole * porosity / fraction) / whole;
  Amount amount{
      fmt::format("{:.3f} or less (porosity {:.3f} or more{})", fraction, porosity,
                  with_void_ratio ? fmt::format(", void ratio {:.3f} or more", ratio) : ""),
      {fraction}};
  if (1 - porosity != fraction) amount.fractions.push_back(1 - porosity);
  if (with_void_ratio) amount.fractions.push_back(1 / (1 + ratio));
  return amount;
}

std::string advise_fraction(Job job, const Capacity& capacity, const TryJob& packs) {
  constexpr double step = 1 / AdviceTuning::steps_per_fraction;
  const Index thousandths = most_that_works(capacity, step, [&](Index less) {
    std::vector<double> fractions = amount_of(less, job.gives_void_ratio).fractions;
    // The last digit changes the whole run, but not the outcome where luck counts for so little.
    if (capacity.too_much - capacity.likely <= AdviceTuning::margin) fractions.resize(1);
    return std::ranges::all_of(fractions, [&](double read) {
      job.solid_fraction = read;
      return packs(job);
    });
  });
  if (thousandths == 0) return "; use a larger container";
  const double reached = step * static_cast<double>(thousandths);
  return fmt::format(": these grains jam in this container at about {:.3f}; ask for {}",
                     std::clamp(capacity.likely, reached,
                                std::min(reached + AdviceTuning::closeness,
                                         std::max(capacity.asked - step, reached))),
                     amount_of(thousandths, job.gives_void_ratio).text);
}

/// A list of grains in a fixed container leaves nothing to lower.
std::string advise_for_list(Job job, const TryJob& packs) {
  const bool is_free = traits(state_of(job)).takes_fraction && job.gap == 0;
  job.state = State::jammed;
  const bool has_fraction = std::exchange(job.solid_fraction, std::nullopt).has_value();
  job.allow_scale = true;
  std::string advice = "; use a shorter list or a larger container";
  if (!is_free || job.solver != Solver::sparse || !packs(job)) return advice;
  return fmt::format("{}, or let the grains shrink with --state jammed --allow-scale{}", advice,
                     has_fraction ? " and no solid fraction" : "");
}

}  // namespace

Remediable::Advise advise_less(Capacity capacity) {
  return [capacity](const Job& job, const TryJob& packs) {
    if (!job.count || job.fit != Fit::none) return advise_fraction(job, capacity, packs);
    return job.diameters.empty() ? advise_count(job, capacity, packs) : advise_for_list(job, packs);
  };
}

std::string advise_scaling(const Job& job, const TryJob& packs) {
  Job scaled = job;
  scaled.allow_scale = true;
  return packs(scaled) ? "; pass --allow-scale" : "; use smaller grains or a larger container";
}

}  // namespace grainpack
