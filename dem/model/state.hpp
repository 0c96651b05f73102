#pragma once

#include <array>
#include <string_view>

namespace grainpack {

/// The mechanical state of a bed. docs/states.md describes them.
enum class State { free, jammed, dense, filled, stressed, settled };

inline constexpr std::array<std::string_view, 6> state_names{"free",   "jammed",   "dense",
                                                             "filled", "stressed", "settled"};

constexpr std::string_view name(State state) {
  return state_names.at(static_cast<std::size_t>(state));
}

/// Whether grains overlap, and push each other by Hertz's law.
constexpr bool bears_load(State state) {
  return state == State::stressed || state == State::settled;
}

}  // namespace grainpack
