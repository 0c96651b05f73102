// What PC sampling found at each line of a kernel's source.
#pragma once

#include <array>
#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace meparalel {

struct SourceLine {
  /// As the compiler was given it.
  std::string file;
  int line = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the generated comparison.
  auto operator<=>(const SourceLine&) const = default;
};

/// What a sampled warp was doing.
enum class Stall {
  issuing,
  turn,
  memory,
  memory_queue,
  shared,
  shared_queue,
  barrier,
  busy_unit,
  earlier_result,
  branch,
  other
};

/// In the order of `Stall`, for reports and stored profiles. The special functions and the
/// conversions share a queue and a scoreboard with shared memory.
inline constexpr std::array<std::string_view, 11> stall_names{"issuing",
                                                              "its turn",
                                                              "memory",
                                                              "memory queue",
                                                              "shared or special",
                                                              "shared or special queue",
                                                              "barrier",
                                                              "busy arithmetic",
                                                              "earlier result",
                                                              "branch",
                                                              "other"};

/// The kinds of instruction that the rules ask about.
enum class Opcode {
  global_load,
  global_store,
  /// A global load or store whose address was itself loaded.
  indirect_access,
  /// A global or shared load of one address by all of a warp's threads.
  broadcast,
  /// To local memory: at a place that is worked out, and at a fixed one, as a spilled register is.
  local_access,
  spill,
  shared_load,
  shared_store,
  global_atomic,
  shared_atomic,
  /// Compare and swap, from which an atomic on a float in shared memory is made.
  shared_swap,
  fp64,
  /// The same, in a function that computes with doubles straight from memory.
  fp64_on_data,
  /// Between float and double.
  width_conversion,
  fp32_fused,
  other
};

inline constexpr std::array<std::string_view, 16> opcode_names{
    "global_load",  "global_store",     "indirect_access", "broadcast",     "local_access", "spill",
    "shared_load",  "shared_store",     "global_atomic",   "shared_atomic", "shared_swap",  "fp64",
    "fp64_on_data", "width_conversion", "fp32_fused",      "other"};

/// The warps' time that a line is to blame for, divided in two ways. A wait for a load counts where
/// the load stands, and not where its value is used.
struct LineCost {
  /// Without a file for code that has no line information.
  SourceLine source;
  std::array<double, stall_names.size()> by_stall{};
  std::array<double, opcode_names.size()> by_opcode{};

  double operator[](Stall stall) const { return by_stall[static_cast<int>(stall)]; }
  double operator[](Opcode opcode) const { return by_opcode[static_cast<int>(opcode)]; }
  double total() const;
  void add(Stall stall, Opcode opcode, double amount);
  void add(const LineCost& more, double factor);
};

/// In the order of their sources, each once.
using Lines = std::vector<LineCost>;

/// The entry for a source, which is added if it is new.
LineCost& line_at(Lines& lines, const SourceLine& source);

/// All the lines as one.
LineCost sum_of(const Lines& lines);

/// Adds other lines, scaled so that they come to `amount`.
void add_lines(Lines& lines, const Lines& more, double amount);

}  // namespace meparalel
