// A profile's findings, for people to read.
#include <fmt/core.h>

#include "analysis/core/profile_report.hpp"
#include "analysis/core/quantities.hpp"

namespace meparalel {

void show_findings(Page& page, const Profile& profile) {
  page.heading("Findings");
  page.paragraph(profile.findings.empty() ? "No rule found a change that is worth making."
                                          : "By their predicted gain for the whole run.");
  for (const Finding& finding : profile.findings) {
    page.notice(fmt::format("{:.2f}x: {}{}{}, {} less", finding.predicted_speedup, finding.rule,
                            finding.stage.empty() ? "" : " in ", short_name(finding.stage),
                            with_unit(finding.saved_seconds, "s")),
                {{"Evidence", finding.evidence + "."}, {"Change", finding.advice}});
  }
}

std::string findings_text(const Profile& profile) {
  std::string text = profile.findings.empty()
                         ? "\nNo findings.\n"
                         : "\nFindings, by their predicted gain for the whole run:\n";
  for (const Finding& finding : profile.findings) {
    text += fmt::format("{:6.2f}x  {}{}{}, {} less\n         Evidence: {}.\n         {}\n",
                        finding.predicted_speedup, finding.rule,
                        finding.stage.empty() ? "" : " in ", short_name(finding.stage),
                        with_unit(finding.saved_seconds, "s"), finding.evidence, finding.advice);
  }
  return text;
}

}  // namespace meparalel
