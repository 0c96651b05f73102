// The map of workloads, for people to read.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "analysis/core/map/tree.hpp"
#include "analysis/core/map/workload_map.hpp"
#include "analysis/core/plot.hpp"
#include "analysis/core/profile_report.hpp"
#include "analysis/core/quantities.hpp"

namespace meparalel {
namespace {

constexpr std::size_t shown_components = 4;
/// One table of all features is wider than the page. The first ends with the loads.
constexpr std::size_t loads_end = 8;

Facts map_facts(const WorkloadMap& map) {
  std::set<std::string> devices;
  for (const Workload& workload : map.workloads) devices.insert(workload.device);
  Facts facts{{"Counted on", fmt::to_string(fmt::join(devices, ", "))}};
  for (const std::string& remark : map.remarks) facts.emplace_back("Note", remark);
  return facts;
}

std::string graded(double share) {
  return known(share) ? fmt::format("{} {}", grade(share), percent(share)) : "-";
}

Table class_table(const WorkloadMap& map) {
  Table table = table_with({"Workload", "Computation", "Memory", "Bound by", "Like", "Occupancy",
                            "Efficiency", "Kernel time"},
                           5);
  for (const Workload& w : map.workloads) {
    table.rows.push_back({short_name(w.name), std::string(name(w.computation)),
                          std::string(name(w.memory)), std::string(name(w.bound)),
                          w.resembles.empty() ? "-" : w.resembles, graded(w.occupancy),
                          graded(w.efficiency), with_unit(w.kernel_seconds, "s")});
  }
  return without_blank_columns(std::move(table));
}

Table feature_table(const WorkloadMap& map, std::size_t first, std::size_t end) {
  Table table = table_with({"Workload"});
  for (std::size_t k = first; k < end; ++k) {
    table.columns.push_back({std::string(features[k].title), Align::right});
  }
  for (const Workload& workload : map.workloads) {
    auto& row = table.rows.emplace_back(1, short_name(workload.name));
    for (std::size_t k = first; k < end; ++k) row.push_back(percent(workload.signature[k]));
  }
  return table;
}

std::string main_weights(const Component& component) {
  std::vector<std::size_t> order(feature_count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t k) { return -std::abs(component.weights[k]); });
  std::array<std::string, 4> terms;
  for (std::size_t k = 0; k < terms.size(); ++k) {
    terms[k] = fmt::format("{:+.2f} {}", component.weights[order[k]], features[order[k]].title);
  }
  return fmt::to_string(fmt::join(terms, ", "));
}

Table component_table(const WorkloadMap& map) {
  Table table{{{"Component"}, {"Variance", Align::right}, {"Greatest weights"}}};
  for (std::size_t k = 0; k < std::min(shown_components, map.components.size()); ++k) {
    const Component& component = map.components[k];
    table.rows.push_back(
        {fmt::to_string(k + 1), percent(component.share), main_weights(component)});
  }
  return table;
}

Table redundancy_table(const WorkloadMap& map) {
  Table table = table_with({"Redundant", "Represented by", "Distance"}, 2);
  for (const Redundancy& one : map.redundant) {
    table.rows.push_back({short_name(map.workloads[one.workload].name),
                          short_name(map.workloads[one.represented_by].name),
                          fmt::format("{:.3f}", one.distance)});
  }
  return table;
}

std::string redundancy_rule(const WorkloadMap& map) {
  return map.redundant.empty()
             ? fmt::format("No workload is redundant: none join under {}.", redundant_distance)
             : fmt::format("Of workloads that join under {}, one can stand for the rest.",
                           redundant_distance);
}

Dendrogram dendrogram_of(const WorkloadMap& map) {
  Dendrogram dendrogram{.tree = map.tree, .cut = redundant_distance};
  for (const Workload& one : map.workloads) dendrogram.names.push_back(short_name(one.name));
  return dendrogram;
}

/// With only one component, the workloads lie on a line.
Plot component_plot(const WorkloadMap& map) {
  const std::vector<Component>& axes = map.components;
  const auto title = [&](std::size_t k) {
    return fmt::format("Component {}: {} of the variance", k + 1,
                       percent(k < axes.size() ? axes[k].share : 0));
  };
  Plot plot{.x = {title(0)}, .y = {title(1)}, .wide = true};
  for (std::size_t k = 0; k < map.workloads.size(); ++k) {
    const Workload& workload = map.workloads[k];
    if (plot.series.empty() || plot.series.back().name != workload.source) {
      plot.series.push_back({.name = workload.source, .line = Line::none});
    }
    plot.series.back().points.push_back({.x = axes[0].scores[k],
                                         .y = axes.size() > 1 ? axes[1].scores[k] : 0,
                                         .label = short_name(workload.name)});
  }
  return plot;
}

}  // namespace

std::string to_text(const WorkloadMap& map) {
  std::string text;
  for (const auto& [label, value] : map_facts(map))
    text += fmt::format("{:<11} {}\n", label, value);
  text.append("\n").append(aligned_text(class_table(map)));
  if (map.workloads.size() < 2) return text;
  if (!map.components.empty()) text.append("\n").append(aligned_text(component_table(map)));
  text += fmt::format("\nThe distances at which workloads join:\n{}\n{}\n",
                      to_text(dendrogram_of(map)), redundancy_rule(map));
  return map.redundant.empty() ? text : text + aligned_text(redundancy_table(map));
}

std::string to_html(const WorkloadMap& map) {
  Page page("Meparalel map of workloads");
  page.facts(map_facts(map));
  page.heading("Classes");
  page.paragraph(
      "Memory is the level that works nearest to its peak. Efficiency is the load of the busiest "
      "unit. Only a stage's kernels count here, and not its time on the host.");
  page.table(class_table(map));
  if (!map.components.empty()) {
    page.heading("Principal components");
    page.figure(draw(component_plot(map)), "Workloads that lie close use the GPU alike.");
    page.table(component_table(map));
  }
  if (map.workloads.size() > 1) {
    page.heading("Similarity");
    page.figure(draw(dendrogram_of(map)),
                "A distance is the root mean square of the differences in the features. Two groups "
                "join at the mean distance between their members.");
    page.paragraph(redundancy_rule(map));
    if (!map.redundant.empty()) page.table(redundancy_table(map));
  }
  page.heading("Features");
  page.table(feature_table(map, 0, loads_end));
  page.table(feature_table(map, loads_end, feature_count));
  return page.html();
}

}  // namespace meparalel
