// The files that every command can write.
#pragma once

#include <fmt/core.h>

#include "analysis/cli/commands.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace meparalel::cli {

/// Before the run, so that a slip does not cost its results. It leaves no new file behind.
/// `more` are files that the command writes besides its reports.
void check_outputs(const Arguments& arguments, std::vector<std::string> more = {});

template <class Result>
void write_reports(const Result& result, const Arguments& arguments, std::FILE* terminal = stdout) {
  fmt::print(terminal, "{}", to_text(result));
  if (!arguments.json.empty()) lm::write_text(arguments.json, to_json(result));
  if (!arguments.html.empty()) lm::write_text(arguments.html, to_html(result));
}

}  // namespace meparalel::cli
