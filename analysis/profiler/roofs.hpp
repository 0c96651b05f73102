// The ceilings of this machine's processors, measured once and kept in the user's cache folder.
#pragma once

#include "analysis/core/trace.hpp"

namespace meparalel {

/// Stores a roof for later profiles, under its device's name. A cache that cannot be written is
/// passed over.
void cache_roof(const Roof& roof);

/// Gives a trace its threads and roofs, and measures those that the cache lacks. Adds a remark if
/// it cannot. `threads` are those of the host that the run may use, where 0 means all. A job of
/// several processes gets no roofs.
void add_roofs(Trace& trace, int threads);

}  // namespace meparalel
