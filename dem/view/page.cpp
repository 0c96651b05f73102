// The report on a packing. It holds no times, so one seed gives one report.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/core/plot.hpp"
#include "dem/job/bodies.hpp"
#include "dem/report/summary.hpp"
#include "dem/view/page.hpp"
#include "dem/view/picture.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

using meparalel::Line;
using meparalel::Page;
using meparalel::Plot;
using meparalel::Scale;

std::string with_unit(std::string_view quantity, const Packing& packing) {
  return fmt::format("{} ({})", quantity, packing.unit.name);
}

meparalel::Series curve(const Profile& profile, std::string name = "") {
  meparalel::Series series{.name = std::move(name), .dots = false};
  for (std::size_t k = 0; k < profile.at.size(); ++k) {
    series.points.push_back({profile.at[k], profile.values[k]});
  }
  return series;
}

/// A dashed line at `value`, as long as a profile.
meparalel::Series level(const Profile& profile, double value, std::string name = "") {
  return {.name = std::move(name),
          .points = {{0, value}, {profile.at.back(), value}},
          .line = Line::dashed,
          .dots = false};
}

/// The percentage of the mass that passes, with a step at every quarter of a percent or more.
meparalel::Series achieved_grading(const Packing& packing) {
  const int dim = packing.container.dim();
  std::vector<double> sizes;
  sizes.reserve(packing.grains.size());
  for (const Grain& grain : equivalent_spheres(packing)) sizes.push_back(2 * grain.radius);
  std::ranges::sort(sizes);
  const double solids = solid_volume(sizes, dim);
  meparalel::Series series{.name = "achieved", .points = {{sizes.front(), 0}}, .dots = false};
  double passing = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const bool new_size = i > 0 && sizes[i] != sizes[i - 1];
    if (new_size && passing > series.points.back().y + 0.25) {
      series.points.push_back({sizes[i - 1], passing});
      series.points.push_back({sizes[i], passing});
    }
    passing += 100 * grain_volume(sizes[i], dim) / solids;
  }
  series.points.push_back({sizes.back(), 100});
  return series;
}

meparalel::Series asked_grading(const SizeDistribution& sizes) {
  meparalel::Series series{.name = "asked", .line = Line::dashed, .dots = false};
  constexpr int steps = 400;
  for (int k = 0; k <= steps; ++k) {
    series.points.push_back({sizes.quantile(1.0 * k / steps, Basis::mass), 100.0 * k / steps});
  }
  return series;
}

void add_grading(Page& page, const PackingReport& report) {
  Plot plot{.x = {with_unit("diameter", report.packing), Scale::log},
            .y = {"passing (% by mass)", Scale::linear, {0, 100}},
            .series = {achieved_grading(report.packing)}};
  if (report.asked_sizes) plot.series.push_back(asked_grading(*report.asked_sizes));
  page.figure(draw(plot), "The grading curve.");
}

void add_porosity(Page& page, const PackingReport& report, const Structure& structure) {
  const auto add = [&](const Profile& profile, std::string_view along, std::string_view caption) {
    if (profile.at.empty()) return;
    const double mean = 1 - report.statistics.solid_fraction;
    page.figure(draw(Plot{.x = {with_unit(along, report.packing), Scale::linear, {0}},
                          .y = {"porosity", Scale::linear, {0, 1}},
                          .series = {curve(profile, "local"), level(profile, mean, "whole bed")}}),
                caption);
  };
  page.heading("Porosity");
  add(structure.porosity_by_height, "height",
      fmt::format("In layers along {}, from the container's lowest point.",
                  "xyz"[report.packing.container.up]));
  add(structure.porosity_by_wall_distance, "distance to the nearest wall",
      "Grains form layers against a wall.");
}

void add_neighbors(Page& page, const PackingReport& report, const Structure& structure) {
  page.heading("Contacts and neighbours");
  std::map<int, Index> grains_with;
  for (const int contacts : report.statistics.contacts) ++grains_with[contacts];
  meparalel::Series shares{.line = Line::none};
  for (const auto& [contacts, grains] : grains_with) {
    shares.points.push_back({1.0 * contacts, 100.0 * grains / report.packing.count()});
  }
  page.figure(draw(Plot{.x = {"contacts of a grain", Scale::linear, {0, 8}},
                        .y = {"grains (%)", Scale::linear, {0}},
                        .series = {shares}}),
              fmt::format("Contacts with grains and walls, within {:g} of a diameter.",
                          report.statistics.contact_gap));

  const Profile& pairs = structure.pair_correlation;
  if (pairs.at.empty()) return;
  page.figure(draw(Plot{.x = {with_unit("distance between centres", report.packing)},
                        .y = {"g(r)", Scale::linear, {0}},
                        .series = {curve(pairs), level(pairs, 1)}}),
              "The pair correlation. Without long-range order, it settles at 1.");
}

void add_convergence(Page& page, const Run& run, State state) {
  if (run.iterations() < 2) return;
  page.heading("Convergence");
  meparalel::Series costs{.dots = run.iterations() <= 100};
  const Index stride = lm::divide_up(run.iterations(), 1000);
  for (Index k = (run.iterations() - 1) % stride; k < run.iterations(); k += stride) {
    costs.points.push_back({k + 1.0, std::abs(run.costs[k])});
  }
  page.figure(
      draw(Plot{.x = {"Levenberg-Marquardt iteration", Scale::linear, {0}},
                .y = {"cost", Scale::log},
                .series = {costs}}),
      state == State::free
          ? "Half the sum of squared overlaps. It rises where a class of smaller grains is added."
          : "The size of the cost, which is the bed's energy. It falls with the load, stage by "
            "stage.");
}

std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.,:=_";
  if (!text.empty() && text.find_first_not_of(plain) == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

void add_recipe(Page& page, const PackingReport& report) {
  const Recipe& recipe = report.recipe;
  if (recipe.options.empty()) return;
  page.heading("To make it again");
  std::string command = "grainpack pack";
  for (const auto& [option, value] : recipe.options) {
    command += fmt::format(" {} {}", shell_word("--" + option), shell_word(value));
  }
  if (report.run.iterations() > 0) {
    command += fmt::format(" --backend {}", name(report.run.backend));
  }
  page.facts({{"command", command + " -o bed.vtp"}, {"version", "grainpack " + recipe.version}});
  page.paragraph(
      "Input files are named without their folders. The same back end and kind of processor give "
      "the same bytes.");
}

void write_html(const std::filesystem::path& path, const PackingReport& report,
                const CaptionedPicture& picture) {
  const Packing& packing = report.packing;
  const Structure structure =
      report.structure ? *report.structure
                       : measure_structure(packing, report.statistics.contact_gap, report.threads);
  Page page("A packing of " + count_text(packing));
  page.facts(describe(report, structure));
  page.png(picture.png, picture.caption);
  add_grading(page, report);
  add_porosity(page, report, structure);
  add_neighbors(page, report, structure);
  add_convergence(page, report.run, report.packing.state);
  add_recipe(page, report);
  lm::write_text(path, page.html());
}

}  // namespace

Outputs::Write html_writer(const Settings& settings, const PackingReport& report) {
  return [&report, picture = page_picture(settings, report)](const std::filesystem::path& path) {
    write_html(path, report, picture());
  };
}

void write_curves(const std::filesystem::path&, const PackingReport&) {}

}  // namespace grainpack
