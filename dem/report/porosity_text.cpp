#include "dem/report/porosity_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dem/report/summary.hpp"

namespace grainpack {
namespace {

std::string place_phrase(const Container& container, double diameter) {
  const double across = container.bounds.extent().x / diameter;
  const auto periodic = std::ranges::count(container.bounds.periodic, true);
  const std::string place =
      container.cavity              ? "a mesh"
      : container.kind->has_core    ? fmt::format("an annulus with a gap of {:.3g} diameters",
                                                  (across - container.core_diameter / diameter) / 2)
      : container.round_axes() > 0  ? fmt::format("a {} {:.3g} diameters wide",
                                                  container.dim() == 2          ? "circle"
                                                  : container.round_axes() == 2 ? "tube"
                                                                                : "sphere",
                                                  across)
      : periodic == container.dim() ? "a periodic box"
      : periodic > 0                ? "a partly periodic box"
                                    : "a box";
  const std::size_t obstacles = container.listed_obstacles().size();
  return fmt::format("{}{}", place,
                     obstacles == 0   ? ""
                     : obstacles == 1 ? " round an obstacle"
                                      : " round obstacles");
}

std::string coordination_phrase(const PackingReport& report) {
  const Statistics& statistics = report.statistics;
  if (statistics.mean_coordination == 0) return "no contacts";
  if (hardly_touch(statistics))
    return fmt::format("only {:.2g} contacts a grain", statistics.mean_coordination);
  if (report.packing.state == State::free || statistics.rattler_fraction == 1)
    return fmt::format("a mean coordination number of {:.2f}", statistics.mean_coordination);
  return fmt::format("a coordination number of {:.2f} without its rattlers",
                     statistics.coordination);
}

std::string trough_text(const Profile& radial, double diameter) {
  // The first layer of grains has its middle within this many diameters of the wall.
  constexpr double first_layer = 1;
  const auto count =
      std::ranges::upper_bound(radial.at, first_layer * diameter) - radial.at.begin();
  const auto least =
      std::min_element(radial.values.begin(), radial.values.begin() + std::max<Index>(count, 1));
  return fmt::format("next to the side wall, the porosity falls to {:.3f} at {:.2f} diameters",
                     *least, radial.at[least - radial.values.begin()] / diameter);
}

std::string least_gap_text(const Packing& packing, const Structure& structure) {
  std::vector<std::string> parts;
  for (const auto& [gap, where] : {std::pair{structure.least_gap.grains, "between grains"},
                                   std::pair{structure.least_gap.walls, "at walls"}}) {
    if (!gap) continue;
    parts.push_back(fmt::format("{:.4g} {} {} ({:.3g} diameters)", *gap, packing.unit.name, where,
                                *gap / structure.sauter_diameter));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

std::string result_sentence(const PackingReport& report, const Structure& structure) {
  const Packing& packing = report.packing;
  const std::optional<Core>& core = structure.core;
  const bool has_room_above = core && core->has_free_surface;
  return fmt::format(
      "This {}bed of {} in {} has a porosity of {:.3f}{}{} and {}.",
      packing.state == State::free ? "" : fmt::format("{} ", name(packing.state)),
      packing.has_clumps() && packing.body_count() > 1
          ? fmt::format("{} clumps", packing.body_count())
          : count_text(packing),
      place_phrase(packing.container, structure.sauter_diameter),
      1 - report.statistics.solid_fraction,
      !has_room_above                 ? ""
      : traits(packing.state).settles ? " with its uneven top"
                                      : " with the empty space above it",
      core && core->margin > 0 ? fmt::format(" ({:.3f} in its core)", core->porosity) : "",
      coordination_phrase(report));
}

std::string core_extent_text(const Packing& packing, const Structure& structure) {
  const Core& core = structure.core.value();
  if (core.margin == 0) return "in the whole bed, which has no ends";
  const Domain filled = packing.container.filled_bounds();
  std::vector<std::string> spans;
  bool has_floor = false;
  for (int axis = 0; axis < filled.dim; ++axis) {
    if (core.bounds.high[axis] == filled.high[axis]) continue;
    has_floor = has_floor || core.bounds.low[axis] != filled.low[axis];
    spans.push_back(fmt::format("{} from {:.4g} to {:.4g} {}", "xyz"[axis], core.bounds.low[axis],
                                core.bounds.high[axis], packing.unit.name));
  }
  return fmt::format("without {:.3g} diameters at {}: {}", core.margin / structure.sauter_diameter,
                     spans.size() > 1        ? "each end and at the top"
                     : !has_floor            ? "the top"
                     : core.has_free_surface ? "the floor and under the free surface"
                                             : "each end",
                     fmt::join(spans, ", "));
}

std::vector<std::pair<std::string, std::string>> porosity_lines(const Packing& packing,
                                                                const Structure& structure) {
  std::vector<std::pair<std::string, std::string>> lines{
      {"core", structure.core ? fmt::format("porosity {:.4f}, {}", structure.core->porosity,
                                            core_extent_text(packing, structure))
                              : "none, as the bed is too short to have a part clear of its ends"}};
  if (!structure.radial_porosity.at.empty())
    lines.emplace_back("radial", trough_text(structure.radial_porosity, structure.sauter_diameter));
  const Correlations& correlations = structure.correlations;
  for (const MeanCorrelation& correlation : correlations.mean) {
    lines.emplace_back("published", fmt::format("porosity {:.4f} at D/d = {:.4g}, by {}",
                                                correlations.porosity_by(correlation),
                                                correlations.ratio, correlation.name()));
  }
  if (structure.least_gap.grains || structure.least_gap.walls)
    lines.emplace_back("least gap", least_gap_text(packing, structure));
  return lines;
}

}  // namespace grainpack
