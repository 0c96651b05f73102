#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "lm_optimizer/exec/view.hpp"

namespace lm {

/// A term in eight bytes, with its value and its direction good to about 1%. That is enough where
/// the residuals vanish at the solution, as the errors vanish with them.
struct alignas(8) CoarseTerm {
  static constexpr Index most_blocks = (1 << 27) - 1;
  static constexpr float direction_scale = 63;
  static constexpr std::uint32_t value_head = 0xffe00000;
  static constexpr std::uint32_t value_tail = 0x1f;

  /// The other block, and then the last 5 bits of the value, which is the upper half of a float.
  std::uint32_t other_and_tail;
  /// The value's first 11 bits, and then 7 for each axis of the direction.
  std::uint32_t head_and_direction;

  LM_HOST_DEVICE std::uint32_t other() const { return other_and_tail >> 5; }

  LM_HOST_DEVICE float value() const {
    const std::uint32_t bits = (head_and_direction & value_head) | (other_and_tail & value_tail)
                                                                       << 16;
    float value = 0;
    std::memcpy(&value, &bits, sizeof value);
    return value;
  }

  /// Times `direction_scale`.
  LM_HOST_DEVICE int direction(int axis) const {
    return static_cast<std::int32_t>(head_and_direction << (11 + 7 * axis)) >> 25;
  }

  /// Opposite directions stay exactly opposite, so that a pair's two terms are one.
  LM_HOST_DEVICE static CoarseTerm make(Index other, float value, std::array<float, 3> direction) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    bits += 0x8000;
    CoarseTerm term{static_cast<std::uint32_t>(other) << 5 | (bits >> 16 & value_tail),
                    bits & value_head};
    for (int axis = 0; axis < 3; ++axis) {
      const float scaled = direction[axis] * direction_scale;
      const auto rounded = static_cast<std::int32_t>(scaled + std::copysign(0.5F, scaled));
      term.head_and_direction |= (rounded & 0x7f) << (14 - 7 * axis);
    }
    return term;
  }
};

}  // namespace lm
