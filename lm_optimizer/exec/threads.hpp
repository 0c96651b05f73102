// Host threads that share the chunks of a loop.
//
// A sweep of a small bed takes microseconds, and a thread that has lost its core is away for
// milliseconds. So a loop here has no barrier, unlike OpenMP's: the caller starts on the chunks at
// once, helpers take some if they happen to be running, and only chunks that were taken are waited
// for. On a busy machine the caller does nearly all of them, as one thread would. A task library
// would do the same, but every program that links the static libraries would then need it too.
#pragma once

#include <filesystem>
#include <optional>

#include "lm_optimizer/exec/view.hpp"

namespace lm {

using ChunkWork = void (*)(const void* context, Index chunk);

/// Calls `work(context, chunk)` once for each chunk, on at most so many threads. It must not throw.
/// A loop within another runs on one thread.
void share_chunks(int threads, Index chunks, ChunkWork work, const void* context);

/// The cores that this process may run on, or OMP_NUM_THREADS, within the CPU quota. It takes at
/// most its share of the machine, if so many processes run on that.
int default_threads(int processes = 1);

/// In cores: the least quota of this process's control groups and their parents. `root` is the
/// folder that holds `proc` and `sys`.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace lm
