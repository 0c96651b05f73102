#include "dem/run/commands.hpp"

#include "dem/io/load.hpp"
#include "dem/io/packing_outputs.hpp"
#include "dem/options/values.hpp"
#include "dem/report/summary.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

Outcome run_load(const Arguments& arguments, const Warn& warn, Measure depth) {
  const Settings& settings = arguments.settings;
  const FormatFile input = find_format(arguments.file.string(), Access::read);
  const Setting* threads = settings.find("threads");
  const auto exec = lm::make_executor(
      lm::Backend::cpu, threads != nullptr ? static_cast<int>(whole_number(*threads, 1, 1024)) : 0);

  PackingReport report;
  const Setting* json = settings.find("json");
  const auto name_outputs = [&] {
    Outputs named(settings, input.path);
    add_packing_outputs(settings, report, named);
    if (json != nullptr) {
      named.add(json->path(), [&](const std::filesystem::path& path) {
        lm::write_text(path, inspection_json(report));
      });
    }
    return named;
  };
  // Before the file is read, so that a wrong name costs no time, and again for its shape.
  Outputs outputs = name_outputs();

  const bool bare = depth == Measure::if_needed && !outputs_need_container(settings);
  report = load(input, settings, warn, bare ? Need::grains : Need::container);
  report.threads = exec->threads();
  outputs = name_outputs();
  check_test(settings, report.packing.state, report.packing.container);
  if (report.source->has_container) {
    const double contact_gap = report.statistics.contact_gap;
    report.statistics = measure(report.packing, *exec, contact_gap);
    if (depth == Measure::structure || json != nullptr) {
      report.structure = measure_structure(report.packing, contact_gap, report.threads);
    }
    // Another program's bed does not say whether it bears a load, but a modulus asks for it.
    // Hertz's law is for spheres.
    if ((traits(report.packing.state).bears_load || settings.find("young") != nullptr) &&
        !report.packing.is_convex()) {
      report.mechanics = measure_mechanics(report.packing, report.material, report.threads);
    }
    warn_of_unrest(settings, report, warn);
  }
  warn_of_losses(settings, report, warn);
  prepare_outputs(settings, report);
  outputs.write();
  return {std::move(report), outputs.names(), outputs.take_standard_output()};
}

}  // namespace grainpack
