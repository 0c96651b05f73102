// The machine code of a module's functions, and the lines that it comes from. This needs no GPU.
//
// CUPTI's own look-up gives the innermost of the inlined functions, which for atomicAdd or __ldg is
// a header of the toolkit. The cubin's DWARF table also holds the lines that called them.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "analysis/core/lines.hpp"

namespace meparalel {

struct Function {
  std::vector<char> code;
  /// By the offset in bytes from which each holds. Inlined code has its own line, unless that is in
  /// the toolkit, or in a helper from another file that several lines call. Empty without
  /// -lineinfo.
  std::map<std::uint64_t, SourceLine> sources;
  /// The offsets of the subroutines that follow the function's own code, and whether each is the
  /// toolkit's, such as that of pow. Those have no lines.
  std::map<std::uint64_t, bool> subroutines;

  /// Without a file, if it is not known.
  SourceLine source_at(std::uint64_t offset) const;
};

/// By their symbols.
std::map<std::string, Function> functions_in(std::span<const char> cubin);

}  // namespace meparalel
