#include <fmt/format.h>

#include "dem/cli/commands.hpp"
#include "dem/cli/console.hpp"
#include "dem/cli/stop_signals.hpp"
#include "dem/options/values.hpp"
#include "dem/report/summary.hpp"
#include "dem/run/run_pack.hpp"

namespace grainpack::cli {

void pack(const Arguments& arguments) {
  const bool quiet = is_on(arguments.settings, "quiet");
  Console console(quiet);
  // From the first step on. Until then there is nothing to save, and a signal may end the program.
  std::optional<StopSignals> signals;
  const bool saves = arguments.settings.find("checkpoint") != nullptr;
  const auto progress = [&](double share) {
    if (saves && !signals) signals.emplace();
    console.show_progress(share);
    if (signals) signals->check();
  };
  const Listener listener{.warn = [&](const std::string& text) { console.warn(text); },
                          .note = [&](const std::string& text) { console.note(text); },
                          .progress = progress};
  const Outcome outcome = run_pack(arguments, listener, OutputFile::required);

  console.clear_bar();
  if (!quiet) {
    fmt::print("{}  wrote      {}\n", summary_text(outcome.report),
               fmt::join(outcome.written, ", "));
    if (!outcome.profile.empty()) fmt::print("\n{}", outcome.profile);
  }
  // One that came after the last step has waited for the files.
  if (signals) signals->check();
}

}  // namespace grainpack::cli
