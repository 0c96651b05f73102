#include "dem/run/commands.hpp"

#include <fmt/format.h>

#include "dem/io/checkpoint/checkpoint_file.hpp"
#include "dem/io/flow/flow_limits.hpp"
#include "dem/io/packing_outputs.hpp"
#include "dem/io/series.hpp"
#include "dem/measure/loaded_contacts.hpp"
#include "dem/options/read_job.hpp"
#include "dem/options/values.hpp"
#include "dem/protocols/generate.hpp"
#include "dem/protocols/initial_sample.hpp"
#include "dem/report/species_report.hpp"
#include "dem/report/summary.hpp"
#include "dem/run/read_given.hpp"
#include "dem/run/run_profile.hpp"
#include "dem/run/shared_job.hpp"
#include "lm_optimizer/platform/files.hpp"
#include "lm_optimizer/trace/stopwatch.hpp"

namespace grainpack {
namespace {

/// What fixed grains do to each other is no matter of the load.
double overlap_under_load(const PackingReport& report) {
  const Packing& packing = report.packing;
  if (!traits(packing.state).bears_load) return 0;
  if (packing.fixed_rows == 0) return report.statistics.max_overlap;
  double most = 0;
  for (const LoadedContact& contact : loaded_contacts(packing, report.material, report.threads)) {
    const double radius =
        std::min(packing.grains[contact.first].radius, packing.grains[contact.second].radius);
    most = std::max(most, contact.overlap / (2 * radius));
  }
  return most;
}

void warn_of_surprises(const Settings& settings, const PackingReport& report, const Warn& warn) {
  const double overlap = overlap_under_load(report);
  if (overlap > 0.15) {
    warn(fmt::format(
        "overlaps reach {:.2g} of a diameter, where Hertz's law is no longer true to life; check "
        "the units and --young",
        overlap));
  } else if (overlap > 0.02 && report.material.young == Material{}.young &&
             settings.find("young") == nullptr &&
             std::ranges::none_of(settings.tables_of("species"), [](const Settings& table) {
               return table.find("young") != nullptr;
             })) {
    warn(
        fmt::format("with the default Young's modulus of {:g} Pa, grains overlap by up to {:.2g}% "
                    "of a diameter, and the bed is denser "
                    "than one of stiff grains; give --young, which is 7e10 for quartz",
                    report.material.young, 100 * overlap));
  }
  if (report.packing.size_scale != 1) {
    warn(fmt::format("all sizes are {:.6g} times those asked for, to suit the container",
                     report.packing.size_scale));
  }
}

/// Null if none is asked for.
std::unique_ptr<CheckpointFile> checkpoint_file(const Settings& settings, const Job& job,
                                                lm::Backend backend, const Outputs& outputs,
                                                const Listener& listener) {
  const Setting* file = settings.find("checkpoint");
  if (file == nullptr) {
    forbid(settings, "checkpoint-every", "it needs --checkpoint");
    return nullptr;
  }
  forbid(settings, "series", "an animation cannot be resumed; leave out --checkpoint");
  if (file->text() == "-") file->refuse("a checkpoint must be a file");
  outputs.check_shared(file->path());
  const Setting* every = settings.find("checkpoint-every");
  return std::make_unique<CheckpointFile>(
      file->path(), CheckpointLabel{GRAINPACK_VERSION, identify(job, backend)},
      every != nullptr ? std::optional(positive_number(*every)) : std::nullopt, listener.warn,
      listener.note, job.processes);
}

}  // namespace

Outcome run_pack(const Arguments& arguments, const Listener& listener, OutputFile output_file) {
  const Settings& settings = arguments.settings;
  if (arguments.processes != nullptr) check_shared_options(settings, *arguments.processes);
  RunProfile profile(settings, arguments.processes);
  const lm::Stopwatch total;
  std::optional<lm::ScopedStage> preparing(std::in_place, profile.observer(), lm::stage::read);
  Feedback feedback{.warn = listener.warn, .progress = listener.progress};
  const Job job = arguments.processes != nullptr
                      ? read_shared_job(settings, feedback.warn, *arguments.processes)
                      : read_job_with_beds(settings, feedback.warn);
  const double contact_gap = read_contact_gap(settings, usual_contact_gap(has_friction(job)));
  check_test(settings, state_of(job), job.container);

  // The outputs depend on the container, the unit, the state and the shape.
  PackingReport report{
      .packing = {.container = job.container, .unit = job.unit, .state = state_of(job)},
      .material = job.material,
      .recipe = read_recipe(settings, job.seed, GRAINPACK_VERSION),
      .threads = host_threads(job)};
  if (job.processes != nullptr) report.packing.part = BedPart{job.processes};
  if (job.fixed) report.packing.shapes = job.fixed->shapes;
  if (job.shape) report.packing.shapes = {job.shape};
  if (job.diameters.empty() && job.mixture.species.size() < 2) report.asked_sizes = job.sizes;
  Outputs outputs(settings, arguments.file, job.processes);
  add_packing_outputs(settings, report, outputs);
  check_flow_sizes(settings, job, expected_count(job));
  std::optional<Series> series;
  if (const Setting* index = settings.find("series")) {
    outputs.add(path_ending_in(*index, ".pvd"),
                [&](const std::filesystem::path&) { series->finish(report.packing); });
    series.emplace(index->path());
    feedback.frame = [&](Packing frame) { series->add(std::move(frame)); };
  }
  if (const Setting* json = settings.find("json")) {
    outputs.add(json->path(), [&](const std::filesystem::path& path) {
      lm::write_text(path, summary_json(report, total.seconds()));
    });
  }
  profile.add_outputs(outputs);
  if (output_file == OutputFile::required && outputs.names().empty()) {
    throw InputError("name a file to write, such as -o bed.vtp");
  }

  preparing.emplace(profile.observer(), lm::stage::setup);
  const auto exec = choose_executor(job, listener.note);
  const auto checkpoints = checkpoint_file(settings, job, exec->backend(), outputs, listener);
  feedback.checkpoints = checkpoints.get();
  profile.watch(*exec);
  preparing.reset();
  Generated generated;
  try {
    generated = generate(job, *exec, feedback);
  } catch (const TimeLimit&) {
    profile.write_files();
    throw;
  } catch (const Unreachable&) {
    // It could only lead to the same end, and would refuse the job that the message advises.
    if (checkpoints) checkpoints->remove();
    profile.write_files();
    throw;
  }
  profile.note_solved();
  report.statistics = measure_and_check(generated.packing, *exec, contact_gap);
  report.packing = std::move(generated.packing);
  if (!job.mixture.layers.empty())
    report.layers = layer_contents(report.packing, job.mixture.tops());
  if (report.packing.part) report.species = species_contents(report);
  if (traits(report.packing.state).bears_load) {
    const lm::ScopedStage stage(exec->observer(), lm::stage::measure);
    report.mechanics = measure_mechanics(report.packing, job.material, report.threads);
  }
  warn_of_surprises(settings, report, listener.warn);
  warn_of_losses(settings, report, listener.warn);
  report.run = std::move(generated.run);
  profile.note_result(report);
  {
    const lm::ScopedStage stage(exec->observer(), lm::stage::write);
    prepare_outputs(settings, report);
    outputs.write();
  }
  if (checkpoints) checkpoints->remove();
  profile.write_resources();
  return {std::move(report), outputs.names(), outputs.take_standard_output(), total.seconds(),
          profile.text()};
}

}  // namespace grainpack
