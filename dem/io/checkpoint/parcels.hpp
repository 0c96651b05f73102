// The checkpoint of a job with processes: a head that all share, and then each one's parcels.
#pragma once

#include "dem/files/shared_file.hpp"
#include "dem/io/checkpoint/encoding.hpp"

namespace grainpack {

/// Collective. The head is the first process's.
void write_shared_checkpoint(Sections& file, lm::Communicator& processes,
                             const CheckpointLabel& label, const Checkpoint& checkpoint);

/// The head's checkpoint, with one process's parcels. It reads no others, and makes no collective
/// call. Throws InputError, without the file's name.
Checkpoint read_own_parcels(std::istream& in, std::uint64_t length, CheckpointHead head,
                            const lm::Communicator& processes);

}  // namespace grainpack
