#include "dem/speedup/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/core/plot.hpp"

namespace grainpack::timing {
namespace {

using meparalel::Align;
using meparalel::Scale;
using meparalel::Table;

constexpr std::array solvers{Solver::sparse, Solver::dense};
constexpr std::array all_backends{lm::Backend::serial, lm::Backend::cpu, lm::Backend::cuda};

constexpr std::string_view table_key =
    "Times are medians, in seconds. Spread is the slowest run less the fastest, over the median.\n"
    "Speed-up is over the serial back end with the same solver. Sparse gain is how many times as\n"
    "fast the sparse solver is on the same back end. A dash marks what was not measured.\n";

/// Three digits or more, and never an exponent.
std::string number(const std::optional<double>& value) {
  if (!value) return "-";
  const double decimals = std::clamp(2 - std::floor(std::log10(*value)), 0.0, 9.0);
  return fmt::format("{:.{}f}", *value, static_cast<int>(decimals));
}

std::string percent(const std::optional<double>& share) {
  return share ? fmt::format("{:.1f}%", 100 * *share) : "-";
}

std::string_view span_name(Span span) {
  return span == &Measured::solve ? "solve" : "whole command";
}

meparalel::Facts setting_facts(const Study& study) {
  std::vector<std::string> options;
  for (const auto& [option, value] : study.job) {
    options.push_back(fmt::format("--{}{}{}", option, value.empty() ? "" : " ", value));
  }
  meparalel::Facts facts{{"job", fmt::to_string(fmt::join(options, " "))}};
  facts.insert(facts.end(), study.hardware.begin(), study.hardware.end());
  for (const Measured& run : study.runs) {
    // The dense solver adds the name of its library.
    const auto names_it = [&](const auto& fact) { return fact.second == run.processor; };
    if (std::ranges::none_of(facts, names_it)) {
      facts.emplace_back(label(run.what.method), run.processor);
    }
  }
  facts.emplace_back("each case", fmt::format("up to {} timed run{}, within {:g} s", study.repeats,
                                              study.repeats == 1 ? "" : "s", study.budget));
  return facts;
}

std::optional<std::string> best_speedup(const Study& study, Solver solver) {
  const Measured* best = nullptr;
  double most = 0;
  for (const Measured& run : study.runs) {
    const Method& method = run.what.method;
    const double speedup = study.speedup(run, &Measured::solve).value_or(0);
    if (method.solver != solver || method.backend == lm::Backend::serial || speedup <= most)
      continue;
    best = &run;
    most = speedup;
  }
  if (best == nullptr) return std::nullopt;
  return fmt::format("The best {} solve speed-up over serial is {}, on {} with {} grains.",
                     name(solver), number(most), name(best->what.method.backend), best->what.count);
}

std::optional<std::string> verdict(const Study& study, Solver solver, Span span) {
  const auto on_gpu = [&](const Measured& run) {
    return run.what.method == Method{solver, lm::Backend::cuda};
  };
  const auto on_threads = [](const auto& fact) { return fact.first == name(lm::Backend::cpu); };
  const std::string subject = fmt::format("the {} {}", name(solver), span_name(span));
  const std::string_view rival =
      std::ranges::any_of(study.hardware, on_threads) ? "the best CPU back end" : "serial";

  const Crossover crossover = study.crossover(solver, span);
  if (crossover.compared.empty()) {
    if (std::ranges::none_of(study.runs, on_gpu)) return std::nullopt;
    return fmt::format("No count has both a GPU and a CPU time for {}.", subject);
  }
  if (!crossover.from) {
    return fmt::format("For {}, the GPU does not beat {} at {} grains, the most compared.", subject,
                       rival, crossover.compared.back());
  }
  return fmt::format("For {}, the GPU beats {} from {} grains (compared up to {}).", subject, rival,
                     *crossover.from, crossover.compared.back());
}

std::vector<std::string> findings(const Study& study) {
  std::vector<std::string> lines = study.notes;
  if (study.runs.empty()) lines.emplace_back("No case was measured.");
  for (const Solver solver : solvers) {
    for (const auto& line : {best_speedup(study, solver), verdict(study, solver, &Measured::solve),
                             verdict(study, solver, &Measured::command)}) {
      if (line) lines.push_back(*line);
    }
  }
  return lines;
}

/// A table whose first columns name a case.
Table case_table(const std::vector<std::string>& headings, Align align) {
  Table table{.columns = {{"solver"}, {"grains", Align::right}, {"back end"}}};
  for (const std::string& heading : headings) table.columns.push_back({heading, align});
  return table;
}

void add_row(Table& table, const Case& what, std::vector<std::string> cells) {
  cells.insert(cells.begin(), {std::string(name(what.method.solver)), fmt::to_string(what.count),
                               std::string(name(what.method.backend))});
  table.rows.push_back(std::move(cells));
}

Table time_table(const Study& study) {
  Table table = case_table({"solve", "spread", "runs", "speed-up", "sparse gain", "command",
                            "spread", "runs", "speed-up"},
                           Align::right);
  for (const Measured& run : study.runs) {
    const bool dense = run.what.method.solver == Solver::dense;
    add_row(table, run.what,
            {number(run.solve.median()), percent(run.solve.spread()),
             fmt::to_string(run.solve.seconds.size()), number(study.speedup(run, &Measured::solve)),
             dense ? number(study.sparse_speedup(run)) : "", number(run.command.median()),
             percent(run.command.spread()), fmt::to_string(run.command.seconds.size()),
             number(study.speedup(run, &Measured::command))});
  }
  return table;
}

Table stage_table(const Study& study) {
  const std::vector<std::string> stages = study.stage_names();
  std::vector<std::string> headings = stages;
  headings.insert(headings.begin(), "iterations");
  Table table = case_table(headings, Align::right);
  for (const Measured& run : study.runs) {
    std::vector<std::string> cells{fmt::to_string(run.iterations)};
    for (const std::string& stage : stages) {
      const std::optional<double> share = run.share(stage);
      cells.push_back(share == 0.0 ? "" : percent(share));
    }
    add_row(table, run.what, std::move(cells));
  }
  return table;
}

Table left_out_table(const Study& study) {
  Table table = case_table({"reason"}, Align::left);
  for (const LeftOut& entry : study.left_out) {
    add_row(table, entry.what, {(entry.cause == Cause::failed ? "FAILED: " : "") + entry.reason});
  }
  return table;
}

using PointOf = std::function<std::optional<meparalel::Point>(const Measured&)>;

/// One series per method: a colour for each back end, and dashes for the dense solver.
void add_plot(meparalel::Page& page, const Study& study, meparalel::Axis y, const PointOf& point_of,
              std::string_view caption) {
  meparalel::Plot plot{.x = {"grains", Scale::log}, .y = std::move(y)};
  for (const Solver solver : solvers) {
    for (const lm::Backend backend : all_backends) {
      const Method method{solver, backend};
      meparalel::Series series{
          .name = label(method),
          .line = solver == Solver::dense ? meparalel::Line::dashed : meparalel::Line::solid,
          .color = static_cast<std::size_t>(backend)};
      for (const Measured& run : study.runs) {
        if (run.what.method != method) continue;
        plot.x.includes.push_back(run.what.count);
        if (const auto point = point_of(run)) series.points.push_back(*point);
      }
      if (!series.points.empty()) plot.series.push_back(std::move(series));
    }
  }
  if (!plot.series.empty()) page.figure(draw(plot), caption);
}

void add_plots(meparalel::Page& page, const Study& study, Span span) {
  const auto time = [&](const Measured& run) -> std::optional<meparalel::Point> {
    const Samples& samples = run.*span;
    if (samples.seconds.empty()) return std::nullopt;
    meparalel::Point point{static_cast<double>(run.what.count), *samples.median()};
    const auto [fastest, slowest] = std::ranges::minmax(samples.seconds);
    if (samples.spread()) point.bar = meparalel::Interval{fastest, slowest};
    return point;
  };
  const auto speedup = [&](const Measured& run) -> std::optional<meparalel::Point> {
    const std::optional<double> factor = study.speedup(run, span);
    if (!factor) return std::nullopt;
    return meparalel::Point{static_cast<double>(run.what.count), *factor};
  };
  add_plot(page, study, {fmt::format("{}, seconds", span_name(span)), Scale::log}, time,
           "Median time. Bars reach from the fastest run to the slowest.");
  add_plot(page, study, {"speed-up over serial", Scale::log}, speedup,
           "Against serial with the same solver, where both were measured.");
}

void add_stage_charts(meparalel::Page& page, const Study& study) {
  for (const Solver solver : solvers) {
    meparalel::ShareChart chart{.parts = study.stage_names()};
    for (const lm::Backend backend : all_backends) {
      for (const Measured& run : study.runs) {
        if (run.what.method != Method{solver, backend} || run.stages.empty()) continue;
        meparalel::ShareBar bar{fmt::format("{}, {}", name(backend), run.what.count)};
        for (const std::string& stage : chart.parts) bar.amounts.push_back(*run.share(stage));
        chart.bars.push_back(std::move(bar));
      }
    }
    if (chart.bars.empty()) continue;
    page.figure(draw(chart), fmt::format("The {} solver, by back end and count.", name(solver)));
  }
}

}  // namespace

std::string study_text(const Study& study) {
  std::string text;
  for (const auto& [name, value] : setting_facts(study)) {
    text += fmt::format("{:<14}{}\n", name, value);
  }
  if (!study.runs.empty()) {
    text += fmt::format("\n{}\n{}\nShares of the solve\n{}", aligned_text(time_table(study)),
                        table_key, aligned_text(stage_table(study)));
  }
  if (!study.left_out.empty()) text += "\nLeft out\n" + aligned_text(left_out_table(study));
  if (const auto lines = findings(study); !lines.empty()) {
    text += fmt::format("\n{}\n", fmt::join(lines, "\n"));
  }
  return text;
}

std::string study_html(const Study& study) {
  meparalel::Page page("grainpack speed-up");
  page.list(findings(study));
  page.facts(setting_facts(study));
  if (!study.runs.empty()) {
    page.heading("Solve");
    page.paragraph(
        "From the random start to the last step, neighbour search included. Each packing was "
        "checked for overlap, and a free one for count and solid fraction.");
    add_plots(page, study, &Measured::solve);
    page.heading("Whole command");
    page.paragraph(
        "grainpack pack as a process of its own: start-up, any CUDA context, the solve, the "
        "statistics and a .vtp file. It is timed where the budget allows.");
    add_plots(page, study, &Measured::command);
    page.heading("Times");
    page.table(time_table(study));
    page.paragraph(table_key);
    page.heading("Shares of the solve");
    page.paragraph(
        "On the CPU, stages are clocked during a timed run. On the GPU they come from a run of "
        "their own, which waits for the device at each stage.");
    add_stage_charts(page, study);
    page.table(stage_table(study));
  }
  if (!study.left_out.empty()) {
    page.heading("Left out");
    page.table(left_out_table(study));
  }
  return page.html();
}

}  // namespace grainpack::timing
