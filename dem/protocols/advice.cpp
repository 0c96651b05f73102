#include "dem/protocols/advice.hpp"

#include <fmt/format.h>

#include <utility>

#include "dem/job/layers.hpp"

namespace grainpack {
namespace {

struct AdviceTuning {
  /// The advice is at most so far under a solid fraction that fails.
  static constexpr double closeness = 0.007;
  /// The first try is this far under the likely limit. Nearer to it, a run takes much longer.
  static constexpr double margin = 0.003;
  /// Solid fractions are advised in thousandths.
  static constexpr double steps_per_fraction = 1000;
  /// A layer that is asked for the density at which it ended often ends a little further on. So
  /// these steps are tried, about as far apart as the band that it has to meet is wide.
  static constexpr std::array layer_steps{0.0, 0.015, 0.03, 0.05};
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

void leave_out_density(Estimate& estimate) {
  for (const char* name : {"solid-fraction", "porosity", "void-ratio"})
    estimate.options.emplace_back(name, std::monostate());
}

Remedy advise_count(Job job, const Capacity& capacity, const TryJob& packs) {
  const bool has_fraction = std::exchange(job.solid_fraction, std::nullopt).has_value();
  const double step = capacity.asked / static_cast<double>(job.count.value());
  const Index count = most_that_works(capacity, step, [&](Index fewer) {
    job.count = fewer;
    return packs(job);
  });
  if (count == 0) return {"; use a larger container"};
  Estimate estimate{.count = count, .options = {{"count", std::int64_t{count}}}};
  if (has_fraction) leave_out_density(estimate);
  return {fmt::format("; ask for --count {} or fewer{}", count,
                      has_fraction ? ", and leave out the solid fraction" : ""),
          std::move(estimate)};
}

/// The numbers as a user would type them, and the solid fractions that the program reads from them.
struct Amount {
  std::string text;
  std::vector<double> fractions;
  double void_ratio;
};

Amount amount_of(Index thousandths, bool with_void_ratio) {
  constexpr double whole = AdviceTuning::steps_per_fraction;
  const double fraction = static_cast<double>(thousandths) / whole;
  const double porosity = (whole - static_cast<double>(thousandths)) / whole;
  const double ratio = std::ceil(whole * porosity / fraction) / whole;
  Amount amount{
      fmt::format("{:.3f} or less (porosity {:.3f} or more{})", fraction, porosity,
                  with_void_ratio ? fmt::format(", void ratio {:.3f} or more", ratio) : ""),
      {fraction},
      ratio};
  if (1 - porosity != fraction) amount.fractions.push_back(1 - porosity);
  if (with_void_ratio) amount.fractions.push_back(1 / (1 + ratio));
  return amount;
}

Remedy advise_fraction(Job job, const Capacity& capacity, const TryJob& packs) {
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
  if (thousandths == 0) return {"; use a larger container"};
  const double reached = step * static_cast<double>(thousandths);
  const double jammed = std::clamp(
      capacity.likely, reached,
      std::min(reached + AdviceTuning::closeness, std::max(capacity.asked - step, reached)));
  const Amount amount = amount_of(thousandths, job.gives_void_ratio);
  Estimate estimate = estimate_of_density(reached);
  estimate.void_ratio = amount.void_ratio;
  estimate.jamming_fraction = in_thousandths(jammed);
  return {fmt::format(": these grains jam in this container at about {:.3f}; ask for {}",
                      *estimate.jamming_fraction, amount.text),
          estimate};
}

/// A list of grains in a fixed container leaves nothing to lower.
Remedy advise_for_list(Job job, const TryJob& packs) {
  const bool is_free = traits(state_of(job)).takes_fraction && job.gap == 0;
  job.state = State::jammed;
  const bool has_fraction = std::exchange(job.solid_fraction, std::nullopt).has_value();
  job.allow_scale = true;
  const std::string advice = "; use a shorter list or a larger container";
  if (!is_free || job.solver != Solver::sparse || !packs(job)) return {advice};
  Estimate estimate{.options = {{"state", std::string("jammed")}, {"allow-scale", true}}};
  if (has_fraction) leave_out_density(estimate);
  return {fmt::format("{}, or let the grains shrink with --state jammed --allow-scale{}", advice,
                      has_fraction ? " and no solid fraction" : ""),
          std::move(estimate)};
}

/// As the options would give it.
Job with_layer_at(Job job, std::size_t layer, double fraction) {
  Mixture& mixture = job.mixture;
  mixture.layers[layer].solid_fraction = fraction;
  if (!job.solid_fraction) return job;
  job.solid_fraction = 0;
  for (std::size_t k = 0; k < mixture.layers.size(); ++k) {
    const double volume = volume_between(job.container, mixture.floor_of(k), mixture.layers[k].top);
    *job.solid_fraction +=
        volume / job.container.volume() * mixture.layers[k].solid_fraction.value();
  }
  return job;
}

}  // namespace

std::string layer_hint(bool ended_denser) {
  return ended_denser ? "; ask for a denser one, or raise its friction"
                      : "; its grains jam there, so ask for a looser one";
}

Remediable::Advise advise_layer(std::size_t layer, double reached) {
  return [layer, reached](const Job& job, const TryJob& packs) -> Remedy {
    const bool ended_denser = reached > job.mixture.layers[layer].solid_fraction.value();
    for (const double step : AdviceTuning::layer_steps) {
      const double fraction = in_thousandths(reached + (ended_denser ? step : -step));
      if (!packs(with_layer_at(job, layer, fraction))) continue;
      const Estimate estimate = estimate_of_density(fraction, static_cast<int>(layer) + 1);
      return {fmt::format("; ask for solid fraction {:.3f} (void ratio {:.3f}){}", fraction,
                          *estimate.void_ratio,
                          ended_denser ? ", or raise its friction" : " or a looser one"),
              estimate};
    }
    return {layer_hint(ended_denser)};
  };
}

Remediable::Advise advise_less(Capacity capacity) {
  return [capacity](const Job& job, const TryJob& packs) {
    if (!job.count || job.fit != Fit::none) return advise_fraction(job, capacity, packs);
    return job.diameters.empty() ? advise_count(job, capacity, packs) : advise_for_list(job, packs);
  };
}

Remedy advise_scaling(const Job& job, const TryJob& packs) {
  Job scaled = job;
  scaled.allow_scale = true;
  if (!packs(scaled)) return {"; use smaller grains or a larger container"};
  return {"; pass --allow-scale", {.options = {{"allow-scale", true}}}};
}

double in_thousandths(double number) {
  return std::round(number * AdviceTuning::steps_per_fraction) / AdviceTuning::steps_per_fraction;
}

Estimate estimate_of_density(double solid_fraction, std::optional<int> layer) {
  const double rounded = in_thousandths(solid_fraction);
  const std::string table = layer ? fmt::format("layers.{}.", *layer) : "";
  return {.solid_fraction = rounded,
          .porosity = in_thousandths(1 - rounded),
          .void_ratio = in_thousandths(1 / solid_fraction - 1),
          .layer = layer,
          .options = {{table + "solid-fraction", rounded},
                      {table + "porosity", std::monostate()},
                      {table + "void-ratio", std::monostate()}}};
}

}  // namespace grainpack
