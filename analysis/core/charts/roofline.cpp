#include <algorithm>

#include "analysis/core/charts/charts.hpp"
#include "analysis/core/map/signature.hpp"
#include "analysis/core/profile_report.hpp"
#include "analysis/core/quantities.hpp"
#include "analysis/core/svg.hpp"

namespace meparalel {
namespace {

constexpr double giga = 1e9;
constexpr std::size_t most_stages_at_half_width = 8;

std::optional<Point> place_work(const lm::Work& work, double seconds) {
  const Point point{work.flops / work.bytes, work.flops / seconds / giga};
  const Axis axis{.scale = Scale::log};
  return axis.can_show(point.x) && axis.can_show(point.y) ? std::optional(point) : std::nullopt;
}

bool is_integer(const StageProfile& stage) {
  return stage.counters && main_computation(*stage.counters) == Computation::integer;
}

std::optional<Point> declared_point(const StageProfile& stage) {
  if (!stage.declared || !known(stage.roofline_share)) return std::nullopt;
  return place_work(*stage.declared, stage.working_seconds());
}

/// Whether its traffic is nearer to the L2 cache's ceiling than to the DRAM's.
bool is_in_l2(const StageProfile& stage, const Roof& roof) {
  return stage.counters && stage.counters->l2_bytes() / roof.l2_bandwidth >
                               stage.counters->dram_bytes() / roof.bandwidth;
}

std::optional<Point> counted_point(const StageProfile& stage, const Roof& roof) {
  if (!stage.counters) return std::nullopt;
  const Counters& counters = *stage.counters;
  const double operations =
      is_integer(stage) ? counters[Count::integer_instructions] : counters.flops();
  return place_work(
      {is_in_l2(stage, roof) ? counters.l2_bytes() : counters.dram_bytes(), operations},
      stage.working_seconds());
}

/// A stage's declared work is a full dot, and its counted work a hollow one.
void add_stage(Plot& plot, const StageProfile& stage, const Roof& roof, const std::string& label,
               std::size_t color) {
  std::optional<Point> declared = declared_point(stage);
  std::optional<Point> counted = counted_point(stage, roof);
  if (declared && counted) {
    plot.series.push_back({.points = {*declared, *counted}, .dots = false, .color = color});
  }
  if (counted) {
    if (!declared)
      counted->label =
          label + (is_integer(stage) ? " (integer)" : "") + (is_in_l2(stage, roof) ? " (L2)" : "");
    plot.series.push_back(
        {.points = {*counted}, .line = Line::none, .color = color, .hollow = true});
  }
  if (declared) {
    declared->label = label;
    plot.series.push_back({.points = {*declared}, .line = Line::none, .color = color});
  }
}

Series ceiling(std::string_view kind, double peak, double bandwidth,
               const std::vector<Tick>& span) {
  Series line{
      .name = std::string(kind) + " " + with_unit(peak, "op/s"), .dots = false, .color = svg::grey};
  for (const double intensity : {span.front().value, peak / bandwidth, span.back().value}) {
    line.points.push_back({intensity, std::min(peak, intensity * bandwidth) / giga});
  }
  return line;
}

}  // namespace

std::optional<Plot> roofline_plot(const Profile& profile) {
  const std::optional<Roof>& roof = profile.trace.roof();
  if (!roof) return std::nullopt;
  Plot plot{.x = {"Arithmetic intensity (op/B)", Scale::log},
            .y = {"Performance (Gop/s)", Scale::log}};
  std::vector<std::size_t> placed = stages_by_time(profile);
  std::erase_if(placed, [&](std::size_t k) {
    return !declared_point(profile.stages[k]) && !counted_point(profile.stages[k], *roof);
  });
  if (placed.empty()) return std::nullopt;
  placed.resize(std::min(placed.size(), most_roofline_stages));
  plot.wide = placed.size() > most_stages_at_half_width;
  const Labels labels = labels_of(profile);
  for (const std::size_t k : placed) {
    add_stage(plot, profile.stages[k], *roof, labels(profile.stages[k].name), stage_color(k));
  }

  const auto any_placed = [&](const auto& point_of) {
    return std::ranges::any_of(
        placed, [&](std::size_t k) { return point_of(profile.stages[k]).has_value(); });
  };
  if (any_placed(declared_point))
    plot.keys.push_back({.name = "declared work", .line = Line::none});
  if (any_placed([&](const StageProfile& stage) { return counted_point(stage, *roof); })) {
    plot.keys.push_back({.name = "counted work", .line = Line::none, .hollow = true});
  }

  const double ridge = roof->fp32 / roof->bandwidth;
  std::vector intensities{ridge / 20, ridge * 2};
  if (known(roof->l2_bandwidth)) intensities.push_back(roof->fp32 / roof->l2_bandwidth / 2);
  for (const Series& series : plot.series) {
    for (const Point& point : series.points) {
      intensities.insert(intensities.end(), {point.x / 1.3, point.x * 1.3});
      plot.y.includes.push_back(point.y / 1.3);
    }
  }
  const std::vector<Tick> span = ticks(plot.x, intensities);
  const auto has_integer_dot = [&](std::size_t k) {
    return is_integer(profile.stages[k]) && counted_point(profile.stages[k], *roof);
  };
  std::vector roofs{ceiling("fp32", roof->fp32, roof->bandwidth, span),
                    ceiling("fp64", roof->fp64, roof->bandwidth, span)};
  roofs.back().line = Line::dashed;
  if (std::ranges::any_of(placed, has_integer_dot)) {
    roofs.push_back(ceiling("integer", roof->integer, roof->bandwidth, span));
    roofs.back().line = Line::dashed;
    roofs.back().color = svg::brown;
  }
  if (std::ranges::any_of(placed,
                          [&](std::size_t k) { return is_in_l2(profile.stages[k], *roof); })) {
    roofs.push_back(ceiling("fp32", roof->fp32, roof->l2_bandwidth, span));
    roofs.back().name = "L2 " + with_unit(roof->l2_bandwidth, "B/s");
    roofs.back().color = svg::blue;
    // Its level part is that of fp32.
    roofs.back().points.pop_back();
  }
  plot.series.insert(plot.series.begin(), roofs.begin(), roofs.end());
  return plot;
}

}  // namespace meparalel
