// Reads enough of a function's machine code (SASS) to say which instruction a stall is due to.
//
// A warp stalls at the instruction that needs a value, which may be many lines after the load that
// brings it. Since Volta, an instruction has 128 bits, and names the scoreboards that it sets and
// those that it waits for, so the load can be found again. NVIDIA does not document this layout.
// The tests compile known lines for each generation of chips, and check what is read of them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/core/lines.hpp"

namespace meparalel {

inline constexpr std::size_t instruction_bytes = 16;

struct Instruction {
  Opcode opcode = Opcode::other;
  /// Whether it goes through the L1 cache, and whether it writes there.
  bool reaches_memory = false;
  bool writes_memory = false;
  /// A bit for each scoreboard.
  unsigned sets = 0;
  unsigned awaits = 0;
};

/// `warps_are_rows` says that the block's width is a multiple of 32, so that a warp has one
/// threadIdx.y.
std::vector<Instruction> decode(std::span<const char> code, bool warps_are_rows);

/// The places of the instructions that call the subroutine at an offset.
std::vector<std::size_t> calls_to(std::span<const char> code, std::uint64_t offset);

/// The places of the instructions that a warp waits for when it stalls at `place`. At least one.
std::vector<std::size_t> causes_of(std::span<const Instruction> code, std::size_t place,
                                   Stall stall);

}  // namespace meparalel
