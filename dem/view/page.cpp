// The report on a packing. Only its foot, with the date, differs between runs of one command.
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

void add_recipe(Page& page, const PackingReport& report) {
  const Recipe& recipe = report.recipe;
  if (recipe.options.empty()) return;
  page.heading("To make it again");
  std::vector<std::string> words{"grainpack", "pack"};
  for (const auto& [option, value] : recipe.options)
    words.insert(words.end(), {"--" + option, value});
  if (report.run.iterations() > 0)
    words.insert(words.end(), {"--backend", std::string(name(report.run.backend))});
  page.facts({{"command", meparalel::shell_line(words) + " -o bed.vtp"},
              {"made by", "grainpack " + recipe.version}});
  page.paragraph(
      "Input files are named without their folders. The same back end and kind of processor give "
      "the same bytes.");
}

void write_html(const std::filesystem::path& path, const PackingReport& report,
                const CaptionedPicture& picture) {
  const Structure structure = structure_of(report);
  Page page("A packing of " + count_text(report.packing));
  page.result(result_sentence(report, structure));
  if (report.run.backend == lm::Backend::cuda) page.used_gpu(report.run.processor);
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
