// A profile, for people to read.
#pragma once

#include <span>

#include "analysis/core/html.hpp"
#include "analysis/core/profile.hpp"

namespace meparalel {

/// For the names of all stages and kernels. Every part of a report gets the same labels.
Labels labels_of(const Profile& profile);

/// Places in `Profile::stages`, the longest stage first.
std::vector<std::size_t> stages_by_time(const Profile& profile);
/// The times and the use of the GPU of several stages, named "(N other stages)".
StageProfile sum_of_stages(const Profile& profile, std::span<const std::size_t> places);

/// The run, its processor, and the method of measuring.
Facts run_facts(const Profile& profile);

/// A page has a row for every stage and kernel, and a terminal for the main ones.
enum class Rows { all, main };

/// Each has whole names and the longest time first. It leaves out the columns that no row has, and
/// has no rows if nothing is known.
Table time_table(const Profile& profile, Rows rows);
Table process_table(const Profile& profile, Rows rows);
Table roofline_table(const Profile& profile, Rows rows);
Table kernel_table(const Profile& profile, Rows rows);
Table counter_table(const Profile& profile, Rows rows);
Table line_table(const Profile& profile, Rows rows);

void show_findings(Page& page, const Profile& profile);
/// It begins with an empty line.
std::string findings_text(const Profile& profile);

std::string to_text(const Profile& profile);
std::string to_html(const Profile& profile);
std::string to_perfetto(const Profile& profile);

}  // namespace meparalel
