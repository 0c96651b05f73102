#include <fmt/format.h>

#include "dem/cli/commands.hpp"
#include "dem/cli/console.hpp"
#include "dem/io/job/read_document.hpp"
#include "dem/io/job/read_job.hpp"
#include "dem/io/job/values.hpp"
#include "dem/io/output_file.hpp"
#include "dem/io/packing_outputs.hpp"
#include "dem/io/summary.hpp"
#include "dem/io/view/series.hpp"
#include "dem/model/errors.hpp"
#include "dem/packing/generate.hpp"

namespace grainpack::cli {

void pack(const Arguments& arguments) {
  const lm::Stopwatch total;
  const Settings& settings = arguments.settings;
  const bool quiet = is_on(settings, "quiet");
  Console console(quiet);
  Feedback feedback{.warn = [&](const std::string& text) { console.warn(text); },
                    .progress = [&](double share) { console.show_progress(share); }};
  const Job job = read_job(settings, feedback.warn);
  const double contact_gap = read_contact_gap(settings);

  Document document{.material = job.material,
                    .recipe = read_recipe(settings, job.seed, GRAINPACK_VERSION),
                    .threads = job.backend == lm::Backend::serial ? 1 : job.threads};
  if (job.diameters.empty()) document.asked_sizes = job.sizes;
  Outputs outputs(settings, arguments.file);
  add_packing_outputs(settings, document, outputs);
  std::optional<Series> series;
  if (const Setting* index = settings.find("series")) {
    outputs.add(path_ending_in(*index, ".pvd"),
                [&](const std::filesystem::path&) { series->finish(document.packing); });
    series.emplace(index->path());
    feedback.frame = [&](Packing frame) { series->add(std::move(frame)); };
  }
  if (const Setting* json = settings.find("json")) {
    outputs.add(json->path(), [&](const std::filesystem::path& path) {
      write_stream(path,
                   [&](std::ostream& out) { out << summary_json(document, total.seconds()); });
    });
  }
  if (outputs.names().empty()) throw InputError("name a file to write, such as -o bed.vtp");

  const auto exec = choose_executor(job, [&](const std::string& text) { console.note(text); });
  Generated generated = generate(job, *exec, feedback);
  document.statistics = measure_and_check(generated.packing, *exec, contact_gap);
  document.packing = std::move(generated.packing);
  if (bears_load(document.packing.state)) {
    const lm::ScopedStage stage(exec->observer(), lm::stage::measure);
    document.mechanics = measure_mechanics(document.packing, job.material, document.threads);
  }
  if (document.packing.size_scale != 1) {
    console.warn(fmt::format("all sizes are {:.6g} times those asked for, to suit the container",
                             document.packing.size_scale));
  }
  document.run = std::move(generated.run);
  {
    const lm::ScopedStage stage(exec->observer(), lm::stage::write);
    outputs.write();
  }

  console.clear_bar();
  if (!quiet)
    fmt::print("{}  wrote      {}\n", summary_text(document), fmt::join(outputs.names(), ", "));
}

}  // namespace grainpack::cli
