// A profile, for people to read.
#pragma once

#include "analysis/core/html.hpp"
#include "analysis/core/profile.hpp"

namespace meparalel {

/// Cut to fit a table.
std::string short_name(const std::string& name);

/// The run, its processor, and the method of measuring.
Facts run_facts(const Profile& profile);
/// Each leaves out the columns that no row has, and has no rows if nothing is known.
Table time_table(const Profile& profile);
Table roofline_table(const Profile& profile);
Table kernel_table(const Profile& profile);
Table counter_table(const Profile& profile);

void show_findings(Page& page, const Profile& profile);
/// It begins with an empty line.
std::string findings_text(const Profile& profile);

std::string to_text(const Profile& profile);
std::string to_html(const Profile& profile);
std::string to_perfetto(const Profile& profile);

}  // namespace meparalel
