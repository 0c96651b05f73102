// The report on a packing. It holds no times, so one seed gives one report.
#include <fmt/format.h>

#include "dem/report/curves.hpp"
#include "dem/report/porosity_text.hpp"
#include "dem/report/summary.hpp"
#include "dem/view/page.hpp"
#include "dem/view/page_figures.hpp"
#include "dem/view/picture.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

using meparalel::Page;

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
  const Structure structure = structure_of(report);
  Page page("A packing of " + count_text(report.packing));
  page.paragraph(result_sentence(report, structure));
  page.png(picture.png, picture.caption);
  add_porosity_figures(page, report, structure);
  add_grain_figures(page, report, structure);
  page.heading("Measures");
  page.facts(describe(report, structure));
  add_convergence_figure(page, report.run, report.packing.state);
  add_recipe(page, report);
  lm::write_text(path, page.html());
}

}  // namespace

Outputs::Write html_writer(const Settings& settings, const PackingReport& report) {
  return [&report, picture = page_picture(settings, report)](const std::filesystem::path& path) {
    write_html(path, report, picture());
  };
}

void write_curves(const std::filesystem::path& path, const PackingReport& report) {
  lm::write_text(path, curves_csv(report, structure_of(report)));
}

}  // namespace grainpack
