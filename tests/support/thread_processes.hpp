// Several processes of a job, played by threads, so that their code runs quickly and under the
// sanitizers. The tests of the program run it on MPI itself.
#pragma once

#include <functional>

#include "dem/job/packing.hpp"
#include "lm_optimizer/exec/communicator.hpp"

namespace grainpack::test {

/// Runs `work` on so many processes at once. If any throws, this rethrows the first one's
/// exception.
void on_processes(int count, const std::function<void(lm::Communicator&)>& work);

/// One process's part of a whole packing, as a job on several processes leaves it.
Packing part_of(const Packing& whole, lm::Communicator& processes);

}  // namespace grainpack::test
