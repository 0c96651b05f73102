#include "dem/run/run_load.hpp"

#include "dem/io/job/values.hpp"
#include "dem/io/load.hpp"
#include "dem/io/output_file.hpp"
#include "dem/io/packing_outputs.hpp"
#include "dem/io/summary.hpp"

namespace grainpack {

Outcome run_load(const Arguments& arguments, const Warn& warn, Measure depth) {
  const Settings& settings = arguments.settings;
  const FormatFile input = find_format(arguments.file.string(), Access::read);
  const Setting* threads = settings.find("threads");
  const auto exec = lm::make_executor(
      lm::Backend::cpu, threads != nullptr ? static_cast<int>(whole_number(*threads, 1, 1024)) : 0);

  Document document;
  Outputs outputs(settings, input.path);
  add_packing_outputs(settings, document, outputs);
  const Setting* json = settings.find("json");
  if (json != nullptr) {
    outputs.add(json->path(), [&](const std::filesystem::path& path) {
      write_stream(path, [&](std::ostream& out) { out << inspection_json(document); });
    });
  }

  document = load(input, settings, warn);
  document.threads = exec->threads();
  const double contact_gap = document.statistics.contact_gap;
  document.statistics = measure(document.packing, *exec, contact_gap);
  if (depth == Measure::structure || json != nullptr) {
    document.structure = measure_structure(document.packing, contact_gap, document.threads);
  }
  if (bears_load(document.packing.state)) {
    document.mechanics = measure_mechanics(document.packing, document.material, document.threads);
  }
  outputs.write();
  return {std::move(document), outputs.names()};
}

}  // namespace grainpack
