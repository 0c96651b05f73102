#include <fmt/format.h>

#include <algorithm>

#include "analysis/core/svg.hpp"
#include "analysis/report/effort_chart.hpp"
#include "analysis/report/report.hpp"

namespace meparalel {
namespace {

constexpr std::string_view quick_comparison =
    "Its sizes are small and its repeats few, so its speed-ups are rough, and tend to be low.";

std::string cell(const std::optional<double>& value) { return value ? three_digits(*value) : "-"; }

std::string wins_cell(const Sweep& sweep, const Row& row, Model rival) {
  if (!needs_gpu(row.model) || sweep.verified(rival, row.size) == nullptr) return "-";
  const std::optional<int> size = sweep.wins_from(row.model, rival);
  if (!size) return "never";
  return fmt::format("{}{}", *size == sweep.rows.front().size ? "<=" : "", *size);
}

/// The rows of the last size.
Table sweep_table(const Comparison& comparison, const Sweep& sweep) {
  Table table{.columns = {{"Model"}}};
  for (const char* heading : {"Kernel", "Spread", "With copies", "Speed-up", "With copies",
                              "Roofline", "Beats serial", "Beats OpenMP", "Lines", "Changed"}) {
    table.columns.push_back({heading, Align::right});
  }
  table.columns.push_back({"Ran on"});
  for (const Row& row : sweep.rows) {
    if (row.size != sweep.last_size()) continue;
    const std::optional<Effort> effort = effort_of(sweep.kernel->name, row.model);
    const std::optional<double> share = comparison.roofline_share(*sweep.kernel, row);
    const bool copies = row.timing && needs_gpu(row.model);
    table.rows.push_back(
        {std::string(name(row.model)), row.timing ? with_unit(row.seconds().median, "s") : "FAILED",
         row.timing ? scatter(row.seconds()) : "-",
         copies ? with_unit(row.seconds_with_transfers().median, "s") : "-",
         cell(sweep.speedup(row, false)), copies ? cell(sweep.speedup(row, true)) : "-",
         share ? fmt::format("{:.1f}%", 100 * *share) : "-",
         row.timing ? wins_cell(sweep, row, Model::serial) : "-",
         row.timing ? wins_cell(sweep, row, Model::openmp) : "-",
         effort ? std::to_string(effort->lines) : "-",
         effort ? std::to_string(effort->changed) : "-", row.device});
  }
  return table;
}

std::string sweep_title(const Sweep& sweep) {
  const Kernel& kernel = *sweep.kernel;
  return fmt::format("{} ({}): {} {}, {}", kernel.title, kernel.name, sweep.last_size(),
                     kernel.size_unit, name(kernel.arithmetic));
}

std::vector<std::string> sweep_failures(const Sweep& sweep) {
  std::vector<std::string> lines;
  for (const Row& row : sweep.rows) {
    if (row.timing) continue;
    lines.push_back(fmt::format("Failed: {} at {} {}: {}", name(row.model), row.size,
                                sweep.kernel->size_unit, row.failure));
  }
  return lines;
}

std::vector<std::string> comparison_remarks(const Comparison& comparison) {
  std::vector<std::string> lines;
  lines.reserve(comparison.left_out.size());
  for (const LeftOut& left : comparison.left_out) {
    lines.push_back(fmt::format("Left out: {}, because {}.", name(left.model), left.reason));
  }
  lines.push_back(fmt::format(
      "Times are medians with a {} cache, and every run's result was checked. The spread is half "
      "the distance between the quartiles.",
      comparison.options.cold ? "cold" : "warm"));
  lines.emplace_back(
      "\"With copies\" adds the GPU's allocations and transfers. \"Beats\" is the least size of "
      "the sweep from which that time is the shorter.");
  lines.emplace_back(
      "The roofline is that of main memory, so data that fit a cache can exceed 100%.");
  lines.emplace_back(
      "Effort is in lines of code, and in lines changed from the serial version. Development time "
      "itself is not measured.");
  lines.push_back(fmt::format("The kernels took {:.1f} s.", comparison.seconds));
  return lines;
}

Plot speedup_plot(const Sweep& sweep, bool with_transfers) {
  Plot plot{.x = {fmt::format("size ({})", sweep.kernel->size_unit), Scale::log},
            .y = {"speed-up over serial", Scale::log}};
  for (const Model model : sweep.kernel->models) {
    Series series = series_of(model);
    series.dots = model != Model::serial;
    for (const Row& row : sweep.rows) {
      const std::optional<double> speedup = sweep.speedup(row, with_transfers);
      if (row.model == model && speedup) series.points.push_back({1.0 * row.size, *speedup});
    }
    plot.series.push_back(series);
  }
  return plot;
}

/// One plot for each kind of arithmetic, with a dot for each kernel in that model.
void add_rooflines(Page& page, const Comparison& comparison, Model model,
                   const Ceilings& ceilings) {
  for (const Arithmetic arithmetic : {Arithmetic::fp32, Arithmetic::fp64, Arithmetic::integer}) {
    std::vector<Series> series;
    Interval intensity{0.1, 100};
    for (const Sweep& sweep : comparison.sweeps) {
      const Row* row = sweep.verified(model, sweep.last_size());
      if (row == nullptr || sweep.kernel->arithmetic != arithmetic) continue;
      const lm::Work& work = row->timing->work;
      const Point point{.x = work.flops / work.bytes,
                        .y = work.flops / row->seconds().median / 1e9,
                        .label = std::string(sweep.kernel->name)};
      if (point.x > 0)
        intensity = {std::min(intensity.low, point.x), std::max(intensity.high, point.x)};
      series.push_back({.points = {point}, .line = Line::none, .color = svg::blue});
    }
    if (series.empty()) continue;
    series.push_back(roof(ceilings, arithmetic, intensity));
    series.back().color = svg::grey;
    series.back().name += " roof";
    // So that the line lies under the dots.
    std::swap(series.front(), series.back());
    page.figure(draw(roofline_plot(series)),
                fmt::format("The {} kernels in {}, on {}.", name(arithmetic), title_of(model),
                            ceilings.device));
  }
}

}  // namespace

std::string to_text(const Comparison& comparison) {
  std::string text = aligned_text(ceilings_table(comparison.rooflines));
  for (const Sweep& sweep : comparison.sweeps) {
    text +=
        fmt::format("\n{}\n{}", sweep_title(sweep), aligned_text(sweep_table(comparison, sweep)));
    for (const std::string& line : sweep_failures(sweep)) text += line + "\n";
  }
  text += "\n";
  for (const std::string& line : comparison_remarks(comparison)) text += line + "\n";
  if (comparison.options.quick) text += fmt::format("This was a quick run. {}\n", quick_comparison);
  return text;
}

std::string to_html(const Comparison& comparison) {
  Page page("Programming models side by side");
  page.used_gpu(comparison.machine.gpu);
  if (comparison.options.quick) page.quick_run(quick_comparison);
  if (!comparison.all_verified()) page.notice("Some versions failed. Their kernels say how.", {});
  show_payoffs(page, payoffs_of(comparison));
  page.facts(describe(comparison.machine));
  page.list(comparison_remarks(comparison));
  for (const Sweep& sweep : comparison.sweeps) {
    page.heading(sweep_title(sweep));
    page.table(without_blank_columns(sweep_table(comparison, sweep)));
    if (const auto failures = sweep_failures(sweep); !failures.empty()) page.list(failures);
    const auto has_row = [&](auto matches) {
      return std::ranges::any_of(
          sweep.rows, [&](const Row& row) { return matches(row) && sweep.speedup(row, false); });
    };
    if (has_row([](const Row& row) { return row.model != Model::serial; })) {
      page.figure(draw(speedup_plot(sweep, false)), "Kernel time alone.");
    }
    if (has_row([](const Row& row) { return needs_gpu(row.model); })) {
      page.figure(draw(speedup_plot(sweep, true)), "With the GPU's allocations and transfers.");
    }
  }
  page.heading("Rooflines");
  page.table(ceilings_table(comparison.rooflines));
  if (comparison.rooflines.gpu) {
    add_rooflines(page, comparison, Model::cuda, *comparison.rooflines.gpu);
  }
  add_rooflines(page, comparison, Model::serial, comparison.rooflines.one_core);
  return page.html();
}

}  // namespace meparalel
