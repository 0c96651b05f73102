// The bytes of a checkpoint file. docs/checkpoints.md describes them.
#pragma once

#include <iosfwd>

#include "dem/io/checkpoint/identity.hpp"
#include "dem/job/checkpoint.hpp"

namespace grainpack {

/// The format that is written. All earlier ones are read too.
inline constexpr int checkpoint_format = 2;

/// Who wrote a checkpoint, and for which job.
struct CheckpointLabel {
  /// Of grainpack.
  std::string version;
  JobIdentity job;
  int format = checkpoint_format;
};

void write_checkpoint(std::ostream& out, const CheckpointLabel& label,
                      const Checkpoint& checkpoint);

/// Reads a stream of `length` bytes. Throws InputError, without the file's name.
std::pair<CheckpointLabel, Checkpoint> read_checkpoint(std::istream& in, std::uint64_t length);

}  // namespace grainpack
