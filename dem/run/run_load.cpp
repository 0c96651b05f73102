#include "dem/run/commands.hpp"

#include "dem/io/load.hpp"
#include "dem/io/packing_outputs.hpp"
#include "dem/options/values.hpp"
#include "dem/report/summary.hpp"
#include "dem/run/option_sets.hpp"
#include "dem/run/read_arrays.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

std::unique_ptr<lm::Executor> host_executor(const Settings& settings) {
  const Setting* threads = settings.find("threads");
  return lm::make_executor(
      lm::Backend::cpu, threads != nullptr ? static_cast<int>(whole_number(*threads, 1, 1024)) : 0);
}

void measure_loaded(PackingReport& report, lm::Executor& exec) {
  report.statistics = measure(report.packing, exec, report.statistics.contact_gap);
  // Another program's bed does not say whether it bears a load, but a modulus asks for it.
  // Hertz's law is for spheres.
  if ((traits(report.packing.state).bears_load || report.source->has_given_modulus) &&
      !report.packing.is_convex()) {
    report.mechanics = measure_mechanics(report.packing, report.material, report.threads);
  }
}

Outputs inspection_outputs(const Settings& settings, const PackingReport& report,
                           const std::filesystem::path& input) {
  Outputs outputs(settings, input);
  add_packing_outputs(settings, report, outputs);
  if (const Setting* json = settings.find("json")) {
    outputs.add(json->path(), [&report](const std::filesystem::path& path) {
      lm::write_text(path, inspection_json(report));
    });
  }
  return outputs;
}

bool needs_structure(const Settings& settings, Measure depth) {
  return depth == Measure::structure || settings.find("json") != nullptr;
}

/// `input` is the file that `read` reads, if any.
Outcome read_and_write(const std::function<PackingReport(Need)>& read,
                       const std::filesystem::path& input, const Settings& settings,
                       const Warn& warn, Measure depth) {
  const auto exec = host_executor(settings);
  PackingReport report;
  // Before the file is read, so that a wrong name costs no time, and again for its shape, its
  // container and its sizes.
  Outputs outputs = inspection_outputs(settings, report, input);

  const bool bare = depth == Measure::if_needed && !outputs_need_container(settings);
  report = read(bare ? Need::grains : Need::container);
  report.threads = exec->threads();
  check_test(settings, report.packing.state, report.packing.container);
  if (report.source->has_container) measure_loaded(report, *exec);
  outputs = inspection_outputs(settings, report, input);
  if (report.source->has_container) {
    if (needs_structure(settings, depth)) report.structure = structure_of(report);
    warn_of_unrest(settings, report, warn);
  }
  warn_of_losses(settings, report, warn);
  prepare_outputs(settings, report);
  outputs.write();
  return {std::move(report), outputs.names(), outputs.take_standard_output()};
}

bool changes_bed(const Settings& settings) {
  return std::ranges::any_of(settings.all(), [](const auto& given) {
    return is_among(*given.first, array_options) && given.first->name != "threads";
  });
}

ParsedFile read_own_vtp(const PackingReport& bed) {
  const lm::TemporaryFolder folder;
  const std::filesystem::path file = folder.path() / "bed.vtp";
  write_vtp(file, bed);
  ParsedFile parsed = read_vtp(file);
  if (!bed.source) return parsed;
  // Nobody has been told yet what the first file loses.
  parsed.losses = bed.source->losses;
  if (!bed.source->body_column.empty())
    parsed.losses.emplace_back("the numbers of its bodies are left out");
  return parsed;
}

}  // namespace

Outcome run_load(const Arguments& arguments, const Warn& warn, Measure depth) {
  const Settings& settings = arguments.settings;
  const FormatFile input = find_format(arguments.file.string(), Access::read);
  return read_and_write([&](Need need) { return load(input, settings, warn, need); }, input.path,
                        settings, warn, depth);
}

std::string run_in_memory(const PackingReport& bed, const Settings& settings, const Warn& warn,
                          Measure depth) {
  if (settings.find("shape") == nullptr)
    forbid(settings, "encoding", "a bed in memory has no text to decode; give it to load");
  const auto inspection = [&](const PackingReport& report) {
    return depth == Measure::structure ? inspection_json(report) : std::string();
  };
  if (changes_bed(settings)) {
    const std::string name = bed.source ? bed.source->name : "the bed";
    const auto read = [&](Need need) {
      return load(read_own_vtp(bed), name, settings, warn, need);
    };
    return inspection(read_and_write(read, {}, settings, warn, depth).report);
  }

  // A plain save needs no copy, for which a large bed may have no room.
  std::optional<PackingReport> copy;
  if (needs_structure(settings, depth) || settings.find("threads") != nullptr) copy = bed;
  if (settings.find("threads") != nullptr) copy->threads = host_executor(settings)->threads();
  const PackingReport& report = copy ? *copy : bed;
  const Outputs outputs = inspection_outputs(settings, report, {});
  check_test(settings, report.packing.state, report.packing.container);
  if (needs_structure(settings, depth)) copy->structure = structure_of(report);
  warn_of_unrest(settings, report, warn);
  warn_of_losses(settings, report, warn);
  outputs.write();
  return inspection(report);
}

Outcome run_arrays(const GrainArrays& arrays, const Settings& settings, const Warn& warn) {
  const auto exec = host_executor(settings);
  PackingReport report = load(read_arrays(arrays, settings), "the bed", settings, warn);
  report.threads = exec->threads();
  measure_loaded(report, *exec);
  return {std::move(report)};
}

}  // namespace grainpack
