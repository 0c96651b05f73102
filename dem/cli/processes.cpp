#include "dem/cli/processes.hpp"

#include <fmt/format.h>

#include "dem/model/errors.hpp"

namespace grainpack::cli {
namespace {

std::unique_ptr<lm::Communicator> joined;

}  // namespace

lm::Communicator& join_processes() {
  try {
    if (!joined) joined = lm::start_mpi();
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format(
        "--mpi needs an MPI library, and a grainpack that was built with it: {}", error.what()));
  }
  return *joined;
}

lm::Communicator& processes() { return lm::or_alone(joined.get()); }

LeaveProcesses::~LeaveProcesses() { joined.reset(); }

}  // namespace grainpack::cli
