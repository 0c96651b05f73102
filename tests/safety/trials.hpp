// What the seeded tests share.
#pragma once

#include <cmath>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace grainpack::test {

/// How many trials to make: `usual`, unless the environment variable asks for more or fewer.
inline int trials(const char* variable, int usual) {
  const char* asked = std::getenv(variable);
  return asked != nullptr ? std::stoi(asked) : usual;
}

/// Draws the same with every standard library.
class Dice {
 public:
  explicit Dice(int seed) : bits_(seed) {}

  double between(double low, double high) { return low + (high - low) * 0x1p-53 * (bits_() >> 11); }
  /// Even in the logarithm.
  double magnitude(double low, double high) { return low * std::pow(high / low, between(0, 1)); }
  bool chance(double share) { return between(0, 1) < share; }
  std::string one_of(const std::vector<std::string>& words) {
    return words[bits_() % words.size()];
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace grainpack::test
