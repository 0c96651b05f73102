// The command line of `meparalel`. No other file of it includes CLI11.
#include <CLI/CLI.hpp>
#include <cstdio>

#include "analysis/cli/commands.hpp"
#include "analysis/core/profile_json.hpp"
#include "analysis/core/provenance.hpp"
#include "lm_optimizer/platform/process.hpp"

namespace meparalel::cli {
namespace {

enum Status { done = 0, failed = 1, bad_input = 2 };

CLI::App* add_command(CLI::App& program, const char* name, const char* purpose,
                      Arguments& arguments) {
  CLI::App* command = program.add_subcommand(name, purpose);
  command->add_option("--json", arguments.json, "Write the results as JSON")->type_name("FILE");
  command->add_option("-o,--output", arguments.html, "Write a page with plots")
      ->type_name("REPORT.html");
  return command;
}

CLI::App* add_timing_command(CLI::App& program, const char* name, const char* purpose,
                             Arguments& arguments) {
  CLI::App* command = add_command(program, name, purpose, arguments);
  command->add_flag("--quick", arguments.quick, "Small sizes and few repeats: a rough look");
  command->add_option("--threads", arguments.threads, "CPU threads (default: all)")
      ->check(CLI::Range(1, 4096));
  return command;
}

void add_bench_options(CLI::App& bench, Arguments& arguments) {
  bench.add_option("KERNEL", arguments.kernels, "Any of " + kernel_list() + " (default: all)")
      ->type_name("");
  bench.add_option("--models", arguments.models, "Besides serial, only these of " + model_list())
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B");
  bench.add_option("--size", arguments.size, "One size of one kernel, in place of the sweep");
  bench.add_option("--cache", arguments.cache, "Its state when a run starts (default: warm)")
      ->check(CLI::IsMember({"warm", "cold"}));
  bench.add_option("--seed", arguments.seed, "Of the random input (default: 1)");
  bench.footer(
      "Examples:\n  meparalel bench -o models.html\n"
      "  meparalel bench matmul --size 4096 --models cuda,cublas");
}

CLI::App* add_profile_command(CLI::App& program, const char* name, const char* purpose,
                              Arguments& arguments) {
  CLI::App* command = add_command(program, name, purpose, arguments);
  command->add_option("--trace", arguments.trace, "Write a timeline in JSON, for Perfetto")
      ->type_name("FILE");
  return command;
}

void add_run_options(CLI::App& run, Arguments& arguments) {
  RunRequest& request = arguments.request;
  run.add_flag("--counters", request.counters,
               "Read the hardware counters and the source lines too");
  run.add_option("--repeats", arguments.repeats,
                 "Time the program this often, so that compare knows its noise")
      ->check(CLI::Range(1, 100));
  run.add_option("--delay", request.delay, "Start to record this much later")->type_name("SECONDS");
  run.add_option("--duration", request.duration, "Record no longer than this")
      ->type_name("SECONDS");
  run.add_flag("--capture-range", request.capture_range,
               "Record from cudaProfilerStart to cudaProfilerStop");
  run.add_flag("--then-stop", request.then_stop,
               "Send the program SIGTERM when the recording ends");
  run.add_option("PROGRAM", arguments.command, "After --, with its arguments")
      ->type_name("")
      ->required();
  run.positionals_at_end();
  run.footer(
      "The table goes to standard error, and the exit status is the program's.\n\n"
      "Example:\n  meparalel run --counters -o profile.html -- ./solver input.txt");
}

void add_characterize_options(CLI::App& characterize, Arguments& arguments) {
  characterize
      .add_option("PROFILE.json", arguments.profiles,
                  "Profiles with counters, or folders of them; a folder is a suite")
      ->type_name("");
  characterize.add_option("--keep", arguments.keep, "Store the profiles that it makes")
      ->type_name("FOLDER");
  characterize.footer(
      "Without a GPU, it maps only the given profiles.\n\n"
      "Example:\n  meparalel run --counters --json mine.json -- ./solver\n"
      "  meparalel characterize mine.json -o map.html");
}

int report(int status, const char* message) {
  std::fprintf(stderr, "meparalel: error: %s\n", message);
  return status;
}

int parse_and_run(int argc, char** argv) {
  CLI::App program("Measures what a machine can do, and says why a program is slow.", "meparalel");
  program.set_version_flag("--version", "meparalel " GRAINPACK_VERSION);
  program.require_subcommand(0, 1);
  program.footer("Exit status: 0 done, 2 bad input, 1 a wrong result or anything else.");
  Arguments arguments;
  CLI::App* calibrate = add_timing_command(program, "calibrate",
                                           "Measure the limits of the CPU and the GPU", arguments);
  CLI::App* bench =
      add_timing_command(program, "bench", "Time kernels in several programming models", arguments);
  add_bench_options(*bench, arguments);
  CLI::App* run = add_profile_command(program, "run", "Profile a CUDA program as it is", arguments);
  add_run_options(*run, arguments);
  CLI::App* show = add_profile_command(program, "report", "Show a stored profile", arguments);
  show->add_option("PROFILE.json", arguments.profiles)->type_name("")->expected(1)->required();
  CLI::App* compare =
      add_command(program, "compare", "Show what changed between two profiles", arguments);
  compare->add_option("PROFILE.json", arguments.profiles, "Two: before the change, and after it")
      ->type_name("");
  CLI::App* characterize =
      add_command(program, "characterize", "Draw a map of workloads from counters", arguments);
  add_characterize_options(*characterize, arguments);

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
    return done;
  } catch (const CLI::ParseError& error) {
    throw BadInput(std::string(error.what()) + "; see --help");
  }
  if (run->parsed()) return run_and_profile(arguments);
  if (show->parsed()) {
    run_report(arguments);
    return done;
  }
  if (compare->parsed()) {
    run_compare(arguments);
    return done;
  }
  if (characterize->parsed()) {
    return run_characterize(arguments)
               ? int{done}
               : report(failed, "some workloads were not counted; the notes say why");
  }
  if (!calibrate->parsed() && !bench->parsed()) {
    std::fputs(program.help().c_str(), stderr);
    return bad_input;
  }
  const bool right = calibrate->parsed() ? run_calibrate(arguments) : run_bench(arguments);
  return right ? int{done}
               : report(failed, "some runs failed; the lines that start \"Failed\" say how");
}

}  // namespace
}  // namespace meparalel::cli

int main(int argc, char** argv) {
  using namespace meparalel::cli;
  try {
    meparalel::note_command_line(argc, argv);
    return parse_and_run(argc, argv);
  } catch (const BadInput& error) {
    return report(bad_input, error.what());
  } catch (const meparalel::BadProfile& error) {
    return report(bad_input, error.what());
  } catch (const lm::NotStarted& error) {
    // The statuses are those of a shell.
    return report(error.code().value() == ENOENT ? 127 : 126, error.what());
  } catch (const std::bad_alloc&) {
    return report(failed, "out of memory");
  } catch (const std::exception& error) {
    return report(failed, error.what());
  }
}
