#include "dem/io/summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace grainpack {
namespace {

using Json = nlohmann::ordered_json;

constexpr int summary_format = 1;

Json container_json(const Container& container) {
  const auto triple = [](Vec3 v) { return Json{v.x, v.y, v.z}; };
  Json json{{"shape", name(container.shape)},
            {"min", triple(container.bounds.low)},
            {"max", triple(container.bounds.high)},
            {"periodic", container.bounds.periodic},
            {"volume", container.volume()}};
  if (container.fill_height) {
    json["up"] = std::string(1, "xyz"[container.up]);
    json["fill_height"] = *container.fill_height;
  }
  return json;
}

Json header(const Packing& packing) {
  return {{"format", summary_format},
          {"count", packing.count()},
          {"dim", packing.container.dim()},
          {"unit", packing.unit.name},
          {"container", container_json(packing.container)}};
}

std::string container_text(const Packing& packing) {
  const Container& container = packing.container;
  std::vector<std::string> lengths;
  std::string periodic;
  for (int axis = 0; axis < container.dim(); ++axis) {
    lengths.push_back(fmt::format("{:.6g}", container.bounds.extent()[axis]));
    if (container.bounds.periodic[axis]) periodic += "xyz"[axis];
  }
  const bool disc = container.shape == Shape::sphere && container.dim() == 2;
  std::string text = fmt::format("{} of {} {}, {}", disc ? "disc" : name(container.shape),
                                 fmt::join(lengths, " x "), packing.unit.name,
                                 periodic.empty() ? "walled" : "periodic in " + periodic);
  if (container.fill_height) {
    text += fmt::format(", filled to {:.6g} along {}", *container.fill_height, "xyz"[container.up]);
  }
  return text;
}

std::string sizes_text(const Statistics& statistics, Unit unit) {
  if (statistics.smallest_diameter == statistics.largest_diameter) {
    return fmt::format("{:.6g} {}", statistics.largest_diameter, unit.name);
  }
  return fmt::format("{:.4g} to {:.4g} {}; by mass, d10 {:.4g}, d50 {:.4g}, d90 {:.4g}",
                     statistics.smallest_diameter, statistics.largest_diameter, unit.name,
                     statistics.d10, statistics.d50, statistics.d90);
}

}  // namespace

std::string header_json(const Packing& packing) { return header(packing).dump(); }

std::string summary_json(const Document& document, double total_seconds) {
  const auto& [packing, statistics, run, material] = document;
  Json json = header(packing);
  json.update({{"state", "free"},
               {"seed", run.seed},
               {"backend", name(run.backend)},
               {"processor", run.processor},
               {"solver", name(run.solver)},
               {"solid_fraction", statistics.solid_fraction},
               {"max_overlap", statistics.max_overlap},
               {"contact_gap", statistics.contact_gap},
               {"coordination", statistics.coordination},
               {"rattler_fraction", statistics.rattler_fraction},
               {"diameters",
                {{"min", statistics.smallest_diameter},
                 {"d10", statistics.d10},
                 {"d50", statistics.d50},
                 {"d90", statistics.d90},
                 {"max", statistics.largest_diameter}}},
               // A free bed keeps the sizes that it was given.
               {"size_scale", 1},
               {"iterations", run.iterations()},
               {"inner_iterations", run.inner_iterations},
               {"seconds", {{"solve", run.solve_seconds}, {"total", total_seconds}}}});
  return json.dump(2) + "\n";
}

std::string summary_text(const Document& document) {
  const auto& [packing, statistics, run, material] = document;
  const double fraction = statistics.solid_fraction;
  return fmt::format(
      "Packed {} {}{} with no overlap.\n"
      "  diameters  {}\n"
      "  container  {}\n"
      "  density    solid fraction {:.6g}, porosity {:.6g}, void ratio {:.4g}\n"
      "  solve      {:.3g} s, {} iterations, on back end {} ({})\n",
      packing.count(), packing.container.dim() == 3 ? "sphere" : "disc",
      packing.count() == 1 ? "" : "s", sizes_text(statistics, packing.unit),
      container_text(packing), fraction, 1 - fraction, 1 / fraction - 1, run.solve_seconds,
      run.iterations(), name(run.backend), run.processor);
}

}  // namespace grainpack
