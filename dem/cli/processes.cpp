#include "dem/cli/processes.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "dem/model/errors.hpp"

namespace grainpack::cli {
namespace {

std::unique_ptr<lm::Communicator> joined;

/// Where launchers tell a process how many were started and which it is: Open MPI's, those that
/// speak PMI (MPICH, Intel MPI), and srun. SLURM_NTASKS would not do, as a batch script has it too.
/// The innermost launcher comes first, as mpirun may start its daemons with srun.
constexpr std::array<std::pair<const char*, const char*>, 3> launcher_variables{
    {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
     {"PMI_SIZE", "PMI_RANK"},
     {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}}};

struct Launched {
  /// Null if no launcher has left one.
  const char* variable = nullptr;
  long size = 1;
  long rank = 0;
};

Launched read_launcher_variables() {
  for (const auto& [size_name, rank_name] : launcher_variables) {
    const char* size = std::getenv(size_name);
    const char* rank = std::getenv(rank_name);
    if (size != nullptr && rank != nullptr)
      return {size_name, std::strtol(size, nullptr, 10), std::strtol(rank, nullptr, 10)};
  }
  return {};
}

/// Without MPI, the processes cannot agree on who reports a fault. So the first does, and the
/// others give it time, as a launcher may end the whole job when any of them fails.
void wait_for_first(const Launched& launched) {
  if (launched.rank > 0) std::this_thread::sleep_for(std::chrono::seconds(2));
}

/// For a fault that is the same on all processes.
[[noreturn]] void refuse_once(const Launched& launched, const std::string& message) {
  joined.reset();
  wait_for_first(launched);
  if (launched.rank > 0) std::_Exit(2);
  throw InputError(message);
}

}  // namespace

lm::Communicator& join_processes() {
  if (joined) return *joined;
  // Before MPI starts, as it may set these itself.
  const Launched launched = read_launcher_variables();
  try {
    joined = lm::start_mpi();
  } catch (const std::runtime_error& error) {
    if (std::string_view(error.what()).starts_with("liblm_mpi.so was not found")) {
      refuse_once(launched,
                  "--mpi: this grainpack has no liblm_mpi.so, as it was built without MPI. Install "
                  "an MPI with its headers, such as Debian's mpi-default-dev, and build it again");
    }
    // Only some machines may lack the library, so each process that is left speaks.
    wait_for_first(launched);
    throw InputError(fmt::format(
        "--mpi: MPI cannot be loaded ({}). Install the MPI that grainpack was built with, or load "
        "its environment module, or add its lib folder to LD_LIBRARY_PATH",
        error.what()));
  }
  if (joined->size() == 1 && launched.size > 1) {
    refuse_once(
        launched,
        fmt::format("--mpi: the launcher started {} processes ({}), but MPI finds each alone, and "
                    "they would all write the same files. Use the launcher of the MPI that "
                    "grainpack was built with, or give srun that MPI's --mpi=TYPE, or build "
                    "grainpack with this MPI's -DMPI_CXX_COMPILER=mpicxx",
                    launched.size, launched.variable));
  }
  return *joined;
}

lm::Communicator& processes() { return lm::or_alone(joined.get()); }

LeaveProcesses::~LeaveProcesses() { joined.reset(); }

}  // namespace grainpack::cli
