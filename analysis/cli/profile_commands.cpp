#include "analysis/cli/commands.hpp"
#include "analysis/core/compare/difference.hpp"
#include "analysis/core/profile_json.hpp"
#include "analysis/core/profile_report.hpp"
#include "analysis/profiler/run_program.hpp"

namespace meparalel::cli {
namespace {

void write_profile(const Profile& profile, const Arguments& arguments, std::FILE* terminal) {
  write_reports(profile, arguments, terminal);
  if (!arguments.trace.empty()) lm::write_text(arguments.trace, to_perfetto(profile));
}

}  // namespace

int run_and_profile(const Arguments& arguments) {
  check_outputs(arguments);
  const RunRequest& request = arguments.request;
  if (!(request.delay >= 0 && known(request.delay)))
    throw BadInput("--delay takes a number of seconds, from 0");
  if (request.duration && !(*request.duration > 0 && known(*request.duration)))
    throw BadInput("--duration takes a number of seconds, over 0");
  if (request.then_stop && !request.duration && !request.capture_range)
    throw BadInput("--then-stop needs a window that shuts: give --duration or --capture-range");
  const ProgramRun run = run_program(arguments.command, request, arguments.repeats);
  write_profile(run.profile, arguments, stderr);
  return run.status;
}

void run_report(const Arguments& arguments) {
  check_outputs(arguments);
  write_profile(load_profile(arguments.profiles.front()), arguments, stdout);
}

void run_compare(const Arguments& arguments) {
  check_outputs(arguments);
  const std::vector<std::string>& files = arguments.profiles;
  if (files.size() != 2)
    throw BadInput("name two profiles, as in: meparalel compare A.json B.json");
  const Profile before = load_profile(files[0]);
  write_reports(compare(before, load_profile(files[1]), files[0], files[1]), arguments);
}

}  // namespace meparalel::cli
