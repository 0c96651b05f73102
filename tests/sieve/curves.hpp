// Checks that the tests of sieve files share.
#pragma once

#include "dem/sieve/sieve_file.hpp"
#include "tests/support/scratch.hpp"

namespace grainpack::test {

inline const Unit mm = *find_unit("mm");
inline const Unit um = *find_unit("um");

struct Case {
  std::string text;
  SieveOptions options;
};

inline SieveCurve parse(std::string_view text, const SieveOptions& options = {}) {
  return parse_sieve(text, "sand.csv", options);
}

/// `expected` is in millimetres.
inline void expect_curve(const Case& given, const std::vector<SievePoint>& expected) {
  SCOPED_TRACE(given.text);
  SieveCurve curve;
  ASSERT_NO_THROW(curve = parse(given.text, given.options));
  ASSERT_EQ(curve.points.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_NEAR(convert(curve.points[i].size, curve.unit, mm) / expected[i].size, 1, 1e-9);
    EXPECT_NEAR(curve.points[i].passing, expected[i].passing, 1e-9);
  }
}

/// 12.5% of the mass from 0.25 to 0.5 mm, 62.5% from there to 1 mm and 25% from there to 2 mm.
inline void expect_sand(const std::vector<Case>& cases) {
  for (const Case& given : cases) expect_curve(given, {{0.25, 0}, {0.5, 0.125}, {1, 0.75}, {2, 1}});
}

inline void expect_refusal(std::string_view text, const std::string& cause,
                           const SieveOptions& options = {}) {
  EXPECT_THAT([&] { parse(text, options); }, Refuses(cause)) << text;
}

}  // namespace grainpack::test
