#include "analysis/core/profile_report.hpp"
#include "analysis/core/quantities.hpp"

namespace meparalel {

std::string to_html(const Profile& profile) {
  Page page("Meparalel profile");
  page.facts(run_facts(profile));
  page.heading("Findings");
  Table findings{
      .columns = {{"Gain", Align::right}, {"Rule"}, {"Stage"}, {"Evidence"}, {"Change"}}};
  for (const Finding& finding : profile.findings) {
    findings.rows.push_back({three_digits(finding.predicted_speedup), finding.rule, finding.stage,
                             finding.evidence, finding.advice});
  }
  page.table(findings);
  page.heading("Stages");
  for (const auto make : {time_table, roofline_table, kernel_table, counter_table}) {
    if (const Table table = make(profile); !table.rows.empty()) page.table(table);
  }
  return page.html();
}

}  // namespace meparalel
