#include <fmt/format.h>

#include <algorithm>

#include "dem/cli/commands.hpp"
#include "dem/cli/console.hpp"
#include "dem/model/errors.hpp"
#include "dem/model/text.hpp"
#include "dem/options/outputs.hpp"
#include "dem/options/values.hpp"
#include "dem/speedup/job_runner.hpp"
#include "dem/speedup/pack_command.hpp"
#include "dem/speedup/process_ladder.hpp"
#include "dem/speedup/report.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack::cli {
namespace {

using timing::Study;
using Render = std::string (*)(const Study&);

/// Null unless it was given on the command line. A job file's outputs are those of `pack`.
const Setting* find_flag(const Settings& settings, std::string_view name) {
  const Setting* setting = settings.find(name);
  return setting != nullptr && setting->origin == fmt::format("--{}", name) ? setting : nullptr;
}

Render format_of(const std::string& file) {
  const std::string lower = lower_case(file);
  if (lower.ends_with(".html")) return timing::study_html;
  if (lower.ends_with(".csv")) return timing::study_csv;
  if (lower.ends_with(".json")) return timing::study_json;
  throw InputError(fmt::format(
      "--output {}: speedup writes a report, not a packing; end its name with .html, .csv or .json",
      file));
}

/// `study` is read only when the outputs are written.
void add_reports(Outputs& outputs, const Settings& settings, const Study& study) {
  const auto add = [&](const std::string& file, Render render) {
    outputs.add(file, [render, &study](const std::filesystem::path& path) {
      lm::write_text(path, render(study));
    });
  };
  if (const Setting* files = find_flag(settings, "output")) {
    for (const std::string& file : files->values) add(file, format_of(file));
  }
  if (const Setting* json = find_flag(settings, "json")) add(json->text(), timing::study_json);
}

/// Null if none are asked for.
std::shared_ptr<timing::ProcessStudy> time_processes(const timing::Request& request,
                                                     const Warn& say) {
  if (!request.process_study) return nullptr;
  auto study = std::make_shared<timing::ProcessStudy>(*request.process_study);
  const auto launch = [&](const timing::ProcessCase& what, double time_limit) {
    return launch_pack(std::filesystem::canonical("/proc/self/exe"), request, what, time_limit);
  };
  climb_processes(request.ladder, request.processes, launch, say, *study);
  return study;
}

meparalel::Facts hardware_of(const timing::ProcessStudy& study) {
  for (const timing::ProcessRun& run : study.runs) {
    if (!run.cause) return {{std::string(name(study.backend)), run.launches.front().processor}};
  }
  return {};
}

}  // namespace

void speedup(const Arguments& arguments) {
  const Settings& settings = arguments.settings;
  const bool quiet = is_on(settings, "quiet");
  Console console(quiet);
  Study study;
  Outputs outputs(settings, arguments.file);
  add_reports(outputs, settings, study);
  const timing::Request request = timing::read_request(
      settings, [&](const std::string& text) { console.warn(text); }, arguments.file);
  for (const std::string& note : request.notes) console.note(note);

  const Warn say = [&](const std::string& text) { console.note(text); };
  // These go first, as a launcher may fail.
  const auto processes = time_processes(request, say);
  timing::JobRunner runner(request, "/proc/self/exe");
  study = climb(request.ladder, runner, say);
  study.processes = processes;
  study.job = request.options;
  study.hardware = request.hardware;
  if (processes && study.hardware.empty()) study.hardware = hardware_of(*processes);
  study.cores = timing::allowed_cores();
  study.notes.insert(study.notes.begin(), request.notes.begin(), request.notes.end());

  // Printed first, so that a full disk does not cost the results.
  if (!quiet) fmt::print(summary_stream(outputs.take_standard_output()), "{}", study_text(study));
  std::fflush(stdout);
  outputs.write();

  const auto failed =
      std::ranges::find(study.left_out, timing::Cause::failed, &timing::LeftOut::cause);
  if (failed != study.left_out.end()) {
    throw std::runtime_error(fmt::format("{} failed with {} grains: {}", label(failed->what.method),
                                         failed->what.count, failed->reason));
  }
  if (!processes) return;
  for (const timing::ProcessRun& run : processes->runs) {
    if (run.cause != timing::Cause::failed) continue;
    throw std::runtime_error(
        fmt::format("{} failed with {} grains: {}", label(run.what), run.what.count, run.reason));
  }
}

}  // namespace grainpack::cli
