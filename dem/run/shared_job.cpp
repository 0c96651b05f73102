#include "dem/run/shared_job.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "dem/io/checkpoint/identity.hpp"
#include "dem/job/agreement.hpp"
#include "dem/options/values.hpp"
#include "dem/run/read_given.hpp"
#include "lm_optimizer/exec/threads.hpp"

namespace grainpack {
namespace {

void demand_the_first_ones(const JobIdentity& own, lm::Communicator& processes) {
  std::string sent;
  for (const auto& [setting, value] : own)
    sent.append(setting).append(1, '\0').append(value).append(1, '\0');
  std::istringstream received(processes.broadcast(sent));
  JobIdentity first;
  for (std::string setting; std::getline(received, setting, '\0');)
    std::getline(received, first[setting], '\0');
  agree_on(processes, [&] {
    if (const auto cause = difference(own, first, "that of process 0")) {
      throw InputError(fmt::format(
          "process {} has another job: {}; give all processes the same options and the same files",
          processes.rank(), *cause));
    }
  });
}

}  // namespace

void check_shared_options(const Settings& settings, lm::Communicator& processes) {
  JobIdentity options;
  for (const auto& [option, setting] : settings.all()) {
    // Machines may differ in their cores.
    if (option->name != "threads")
      options[fmt::format("--{}", option->name)] =
          fmt::format("{}", fmt::join(setting->values, " "));
  }
  demand_the_first_ones(options, processes);
  forbid(settings, "series", "an animation needs all grains on one process; leave out --mpi");
  for (const char* name : {"sieve", "mesh"}) {
    if (const Setting* file = settings.find(name); file != nullptr && file->text() == "-")
      file->refuse("with --mpi, only one process has the standard input; name a file");
  }
}

Job read_shared_job(const Settings& settings, const Warn& warn, lm::Communicator& processes) {
  Job job;
  agree_on(processes, [&] {
    try {
      job = read_job_with_beds(settings, warn);
    } catch (const InputError& error) {
      if (processes.rank() == 0) throw;
      throw InputError(fmt::format("process {}: {}", processes.rank(), error.what()));
    }
  });
  demand_the_first_ones(identify(job, job.backend.value_or(lm::Backend::cpu)), processes);
  job.processes = &processes;
  if (job.threads == 0) job.threads = lm::default_threads(processes.place().size_on_machine);
  return job;
}

}  // namespace grainpack
