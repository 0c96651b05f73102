#include "benchmarks/packing/timed_case.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "lm_optimizer/platform/files.hpp"

namespace grainpack {

void write_silo(const std::filesystem::path& path) {
  constexpr int sides = 250;
  constexpr int rings = 200;
  using Point = std::array<float, 3>;
  const auto vertex = [](int ring, int side) {
    const float z = 144.0F * ring / rings;
    const float radius = std::min(50.0F, 10 + z * 40 / 50.4F);
    const float angle = 2 * std::numbers::pi_v<float> * (side % sides) / sides;
    return Point{radius * std::cos(angle), radius * std::sin(angle), z};
  };
  lm::write_stream(path, [&](std::ostream& out) {
    const auto put = [&](const auto& value) {
      out.write(reinterpret_cast<const char*>(&value), sizeof value);
    };
    const auto put_triangle = [&](Point a, Point b, Point c) {
      put(std::array{Point{}, a, b, c});
      put(std::uint16_t{0});
    };
    put(std::array<char, 80>{});
    put(std::uint32_t{2 * sides * rings});
    for (int ring = 0; ring < rings; ++ring) {
      for (int side = 0; side < sides; ++side) {
        put_triangle(vertex(ring, side), vertex(ring, side + 1), vertex(ring + 1, side + 1));
        put_triangle(vertex(ring, side), vertex(ring + 1, side + 1), vertex(ring + 1, side));
      }
    }
  });
}

}  // namespace grainpack
