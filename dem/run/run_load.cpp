#include "dem/run/commands.hpp"

#include "dem/io/load.hpp"
#include "dem/io/packing_outputs.hpp"
#include "dem/options/values.hpp"
#include "dem/report/summary.hpp"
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

}  // namespace

Outcome run_load(const Arguments& arguments, const Warn& warn, Measure depth) {
  const Settings& settings = arguments.settings;
  const FormatFile input = find_format(arguments.file.string(), Access::read);
  const auto exec = host_executor(settings);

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
  // Before the file is read, so that a wrong name costs no time, and again for its shape and
  // its container.
  Outputs outputs = name_outputs();

  const bool bare = depth == Measure::if_needed && !outputs_need_container(settings);
  report = load(input, settings, warn, bare ? Need::grains : Need::container);
  report.threads = exec->threads();
  outputs = name_outputs();
  check_test(settings, report.packing.state, report.packing.container);
  if (report.source->has_container) {
    measure_loaded(report, *exec);
    if (depth == Measure::structure || json != nullptr) {
      report.structure =
          measure_structure(report.packing, report.statistics.contact_gap, report.threads);
    }
    warn_of_unrest(settings, report, warn);
  }
  warn_of_losses(settings, report, warn);
  prepare_outputs(settings, report);
  outputs.write();
  return {std::move(report), outputs.names(), outputs.take_standard_output()};
}

Outcome run_arrays(const GrainArrays& arrays, const Settings& settings, const Warn& warn) {
  const auto exec = host_executor(settings);
  PackingReport report = load(read_arrays(arrays, settings), "the bed", settings, warn);
  report.threads = exec->threads();
  measure_loaded(report, *exec);
  return {std::move(report)};
}

}  // namespace grainpack
