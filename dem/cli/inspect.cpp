// The two commands that read a packing.
#include <fmt/format.h>

#include "dem/cli/commands.hpp"
#include "dem/cli/console.hpp"
#include "dem/options/values.hpp"
#include "dem/report/summary.hpp"
#include "dem/run/run_load.hpp"

namespace grainpack::cli {
namespace {

void read_and_print(const Arguments& arguments, Measure depth,
                    std::string (*text_of)(const PackingReport&)) {
  const bool quiet = is_on(arguments.settings, "quiet");
  Console console(quiet);
  const Warn warn = [&](const std::string& text) { console.warn(text); };
  const Outcome outcome = run_load(arguments, warn, depth);

  if (quiet) return;
  fmt::print("{}", text_of(outcome.report));
  if (!outcome.written.empty()) fmt::print("  wrote      {}\n", fmt::join(outcome.written, ", "));
}

}  // namespace

void inspect(const Arguments& arguments) {
  read_and_print(arguments, Measure::structure, inspection_text);
}

void convert(const Arguments& arguments) {
  read_and_print(arguments, Measure::basics, conversion_text);
}

}  // namespace grainpack::cli
