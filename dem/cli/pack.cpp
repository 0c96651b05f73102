#include <fmt/format.h>

#include "dem/cli/commands.hpp"
#include "dem/cli/console.hpp"
#include "dem/io/job/values.hpp"
#include "dem/io/summary.hpp"
#include "dem/run/run_pack.hpp"

namespace grainpack::cli {

void pack(const Arguments& arguments) {
  const bool quiet = is_on(arguments.settings, "quiet");
  Console console(quiet);
  const Listener listener{.warn = [&](const std::string& text) { console.warn(text); },
                          .note = [&](const std::string& text) { console.note(text); },
                          .progress = [&](double share) { console.show_progress(share); }};
  const Outcome outcome = run_pack(arguments, listener, OutputFile::required);

  console.clear_bar();
  if (quiet) return;
  fmt::print("{}  wrote      {}\n", summary_text(outcome.document),
             fmt::join(outcome.written, ", "));
  if (!outcome.profile.empty()) fmt::print("\n{}", outcome.profile);
}

}  // namespace grainpack::cli
