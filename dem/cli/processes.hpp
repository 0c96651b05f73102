// The program's place among the processes of a job with --mpi.
#pragma once

#include "lm_optimizer/exec/communicator.hpp"

namespace grainpack::cli {

/// Starts MPI, unless that has been done. Throws InputError if it is not to be had, or the
/// launcher is that of another MPI.
lm::Communicator& join_processes();

/// One that is alone, until then.
lm::Communicator& processes();

/// Ends MPI when it goes, which must be before the program's static objects do.
struct LeaveProcesses {
  ~LeaveProcesses();
};

}  // namespace grainpack::cli
