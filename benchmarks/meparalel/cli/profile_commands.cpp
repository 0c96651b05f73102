#include "analysis/core/profile_json.hpp"
#include "analysis/core/profile_report.hpp"
#include "analysis/profiler/run_program.hpp"
#include "benchmarks/meparalel/cli/reports.hpp"

namespace meparalel::cli {
namespace {

void write_profile(const Profile& profile, const Arguments& arguments, std::FILE* terminal) {
  write_reports(profile, arguments, terminal);
  if (!arguments.trace.empty()) write_file(arguments.trace, to_perfetto(profile));
}

}  // namespace

int run_and_profile(const Arguments& arguments) {
  check_outputs(arguments);
  const ProgramRun run = run_program(arguments.command, arguments.counters);
  write_profile(run.profile, arguments, stderr);
  return run.status;
}

void run_report(const Arguments& arguments) {
  check_outputs(arguments);
  write_profile(load_profile(arguments.profiles.front()), arguments, stdout);
}

}  // namespace meparalel::cli
