#include <fmt/format.h>

#include "dem/cli/commands.hpp"
#include "dem/cli/console.hpp"
#include "dem/options/outputs.hpp"
#include "dem/options/read_job.hpp"
#include "dem/sieve/sieve_report.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack::cli {

void sizes(const Arguments& arguments) {
  const Settings& settings = arguments.settings;
  Console console(false);
  const Warn warn = [&](const std::string& text) { console.warn(text); };
  Job job{.unit = read_unit(settings)};
  read_container(settings, job, warn);
  const SieveCurve curve = read_sieve_curve(settings);
  const SizeDistribution packed = sieve_sizes(settings, curve, job, warn);

  Outputs outputs(settings);
  if (const Setting* json = settings.find("json")) {
    outputs.add(json->path(), [&](const std::filesystem::path& path) {
      lm::write_text(path, sieve_report_json(curve, packed, job.unit));
    });
  }
  outputs.write();
  fmt::print("{}", sieve_report_text(curve, packed, job.unit));
}

}  // namespace grainpack::cli
