#include "analysis/cupti/code/sass.hpp"

#include <algorithm>
#include <cstring>

namespace meparalel {
namespace {

/// An instruction's operation, without the three bits that give the form of its operands.
enum Mnemonic : unsigned {
  mov = 0x002,
  cs2r = 0x005,
  sel = 0x007,
  fsetp = 0x00b,
  isetp = 0x00c,
  iadd3 = 0x010,
  lea = 0x011,
  lop3 = 0x012,
  prmt = 0x016,
  imnmx = 0x017,
  shf = 0x019,
  fmul = 0x020,
  fadd = 0x021,
  ffma = 0x023,
  imad = 0x024,
  imad_wide = 0x025,
  dmul = 0x028,
  dadd = 0x029,
  dsetp = 0x02a,
  dfma = 0x02b,
  iadd = 0x035,
  viadd = 0x036,
  vimnmx = 0x048,
  f2i = 0x105,
  f2f_64 = 0x110,
  s2r = 0x119,
  call = 0x144,
  ld = 0x180,
  ldg = 0x181,
  ldc = 0x182,
  ldl = 0x183,
  lds = 0x184,
  st = 0x185,
  stg = 0x186,
  stl = 0x187,
  sts = 0x188,
  atom = 0x18a,
  atom_cas = 0x18b,
  atoms = 0x18c,
  atoms_cas = 0x18d,
  red = 0x18e,
  atom_float = 0x1a2,
  atomg_float = 0x1a3,
  red_float = 0x1a6,
  atomg = 0x1a8,
  atomg_cas = 0x1a9,
  ldcu = 0x1ac,
  s2ur = 0x1c3,
};

constexpr unsigned stack_pointer = 1;

class Word {
 public:
  explicit Word(const char* bytes) { std::memcpy(halves_.data(), bytes, instruction_bytes); }

  /// No field crosses from one half into the other.
  unsigned bits(int first, int count) const {
    return static_cast<unsigned>(halves_[first / 64] >> first % 64) & ((1U << count) - 1);
  }
  Mnemonic mnemonic() const { return static_cast<Mnemonic>(bits(0, 9)); }

 private:
  std::array<std::uint64_t, 2> halves_{};
};

Opcode opcode_of(Mnemonic mnemonic) {
  switch (mnemonic) {
    case ld:
    case ldg:
      return Opcode::global_load;
    case st:
    case stg:
      return Opcode::global_store;
    case ldl:
    case stl:
      return Opcode::local_access;
    case lds:
      return Opcode::shared_load;
    case sts:
      return Opcode::shared_store;
    case atom:
    case atom_cas:
    case atom_float:
    case atomg:
    case atomg_cas:
    case atomg_float:
    case red:
    case red_float:
      return Opcode::global_atomic;
    case atoms:
      return Opcode::shared_atomic;
    case atoms_cas:
      return Opcode::shared_swap;
    case dadd:
    case dmul:
    case dfma:
    case dsetp:
      return Opcode::fp64;
    case f2f_64:
      return Opcode::width_conversion;
    case ffma:
      return Opcode::fp32_fused;
    default:
      return Opcode::other;
  }
}

/// What is known of the value in a register.
struct Origin {
  /// It is worked out from something in memory.
  bool loaded = false;
  /// It may differ between a warp's threads.
  bool varies = false;
  /// It is as a load of 8 bytes or more left it.
  bool wide_data = false;

  Origin operator|(const Origin& other) const {
    return {loaded || other.loaded, varies || other.varies};
  }
};

/// Follows the arithmetic of addresses straight down the code, and so misses what only a later turn
/// of a loop brings.
class Registers {
 public:
  explicit Registers(bool warps_are_rows) : warps_are_rows_(warps_are_rows) {}

  Origin first(const Word& word) const { return origins_[word.bits(24, 8)]; }
  /// In the other forms, that field holds a constant or a uniform register.
  Origin middle(const Word& word) const {
    return word.bits(9, 3) == 1 ? origins_[word.bits(32, 8)] : Origin{};
  }
  Origin last(const Word& word) const { return origins_[word.bits(64, 8)]; }

  void pass(const Word& word) {
    const Origin two = first(word) | middle(word);
    const unsigned size = word.bits(73, 3);
    const unsigned moved = size == 5 ? 2 : size == 6 ? 4 : 1;
    switch (word.mnemonic()) {
      case ld:
      case ldg:
      case lds:
        return set(word, moved, {true, first(word).varies, moved > 1});
      case atomg:
      case atoms:
        return set(word, 1, {.loaded = true, .varies = true});
      case ldc:
        return set(word, moved, {.varies = first(word).varies});
      case ldl:
        return set(word, moved, {.varies = true});
      case s2r:
        return set(word, 1, {.varies = differs_by_lane(word.bits(72, 8))});
      case cs2r:
        return set(word, 2, {});
      case mov:
      case f2i:
        return set(word, 1, middle(word) | Origin{});
      case sel:
      case imnmx:
      case vimnmx:
      case iadd:
      case viadd:
      case fadd:
      case fmul:
        return set(word, 1, two);
      case iadd3:
      case lea:
      case lop3:
      case prmt:
      case shf:
      case imad:
      case ffma:
        return set(word, 1, two | last(word));
      case imad_wide:
        return set(word, 2, two | last(word));
      case dadd:
      case dmul:
      case dfma:
        return set(word, 2, {.varies = true});
      case st:
      case stg:
      case stl:
      case sts:
      case red:
      case red_float:
      case isetp:
      case fsetp:
      case dsetp:
        return;
      default:
        if (writes_register(word.mnemonic())) set(word, 1, {.varies = true});
    }
  }

 private:
  static constexpr unsigned zero_register = 255;

  /// The uniform datapath has registers of its own, and the instructions of control have none.
  static bool writes_register(Mnemonic mnemonic) {
    const bool is_uniform =
        (mnemonic >= 0x080 && mnemonic < 0x100) || mnemonic == s2ur || mnemonic == ldcu;
    return !is_uniform && !(mnemonic >= 0x118 && mnemonic < 0x160);
  }

  /// For a special register: the lane, threadIdx.x and the lanes' masks do, and blockIdx does not.
  bool differs_by_lane(unsigned special) const {
    const bool is_row = special == 0x22 || special == 0x23;
    return is_row ? !warps_are_rows_ : special <= 0x21 || (special >= 0x38 && special <= 0x3c);
  }

  void set(const Word& word, unsigned count, Origin origin) {
    const unsigned target = word.bits(16, 8);
    for (unsigned k = target; k < std::min(target + count, zero_register); ++k)
      origins_[k] = origin;
  }

  bool warps_are_rows_;
  std::array<Origin, zero_register + 1> origins_{};
};

bool takes_wide_data(const Word& word, const Registers& registers) {
  const Mnemonic mnemonic = word.mnemonic();
  // An addition has its second operand in the last field.
  return registers.first(word).wide_data ||
         (mnemonic != dadd && registers.middle(word).wide_data) ||
         ((mnemonic == dadd || mnemonic == dfma) && registers.last(word).wide_data);
}

/// A field of 7 names no scoreboard.
unsigned scoreboard_bit(unsigned field) { return (1U << field) & 0x3f; }

}  // namespace

std::vector<Instruction> decode(std::span<const char> code, bool warps_are_rows) {
  using enum Opcode;
  std::vector<Instruction> instructions;
  Registers registers(warps_are_rows);
  bool has_double_data = false;
  for (std::size_t at = 0; at + instruction_bytes <= code.size(); at += instruction_bytes) {
    const Word word(&code[at]);
    const Opcode opcode = opcode_of(word.mnemonic());
    const bool is_global = opcode == global_load || opcode == global_store;
    Instruction& instruction = instructions.emplace_back(Instruction{
        .opcode = opcode,
        .reaches_memory = is_global || opcode == local_access || opcode == global_atomic,
        .writes_memory =
            opcode == global_store || opcode == global_atomic || word.mnemonic() == stl,
        .sets = scoreboard_bit(word.bits(110, 3)) | scoreboard_bit(word.bits(113, 3)),
        .awaits = word.bits(116, 6)});
    const Origin address = registers.first(word);
    if (is_global && address.loaded) instruction.opcode = indirect_access;
    if ((opcode == global_load || opcode == shared_load) && !address.varies)
      instruction.opcode = broadcast;
    if (opcode == local_access && word.bits(24, 8) == stack_pointer) instruction.opcode = spill;
    has_double_data |= opcode == fp64 && takes_wide_data(word, registers);
    registers.pass(word);
  }
  for (Instruction& instruction : instructions) {
    if (has_double_data && instruction.opcode == fp64) instruction.opcode = fp64_on_data;
  }
  return instructions;
}

std::vector<std::size_t> calls_to(std::span<const char> code, std::uint64_t offset) {
  std::vector<std::size_t> calls;
  for (std::size_t next = instruction_bytes; next <= code.size(); next += instruction_bytes) {
    const Word word(&code[next - instruction_bytes]);
    if (word.mnemonic() != call) continue;
    // The distance is signed. Since Hopper, it has its low bits in a field of their own.
    const std::uint32_t before_hopper = word.bits(34, 30) << 2;
    const std::uint32_t since_hopper = word.bits(34, 22) << 10 | word.bits(16, 8) << 2;
    const auto distance = static_cast<std::uint32_t>(offset - next);
    if (distance == since_hopper || (distance == before_hopper && word.bits(16, 8) == 0))
      calls.push_back(next / instruction_bytes - 1);
  }
  return calls;
}

std::vector<std::size_t> causes_of(std::span<const Instruction> code, std::size_t place,
                                   Stall stall) {
  if (stall != Stall::memory && stall != Stall::shared) return {place};
  std::vector<std::size_t> causes;
  unsigned open = code[place].awaits;
  // A warp that waits for no scoreboard is at its end, until its stores have drained.
  const bool drains = open == 0 && stall == Stall::memory;
  for (std::size_t k = place; k-- > 0 && (open != 0 || drains);) {
    const Instruction& earlier = code[k];
    if (drains && earlier.writes_memory) return {k};
    if ((earlier.sets & open) != 0 && earlier.reaches_memory == (stall == Stall::memory))
      causes.push_back(k);
    open &= ~earlier.awaits;
  }
  return causes.empty() ? std::vector{place} : causes;
}

}  // namespace meparalel
