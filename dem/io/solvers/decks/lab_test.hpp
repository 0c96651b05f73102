// What the decks of the laboratory tests need to know of a specimen, in SI units.
#pragma once

#include "dem/io/formats/formats.hpp"
#include "dem/io/solvers/decks/scene.hpp"

namespace grainpack {

inline constexpr std::array<std::string_view, 3> lab_test_names{"triaxial", "oedometer",
                                                                "unconfined"};
inline constexpr std::string_view test_columns = "strain,stress,lateral_stress,void_ratio";

/// Why the test cannot be run on such a bed. Empty if it can.
std::string_view test_fault(LabTest test, State state, const Container& container);

/// The file of a test's curve, beside the packing's.
inline std::filesystem::path curve_file(const std::filesystem::path& packing_file) {
  return beside(packing_file, ".test.csv");
}

struct TestSpecimen {
  /// The axis along which it is compressed, and the others.
  int axis = 0;
  std::vector<int> sides;
  /// In 2D, z is 1.
  Vec3 lengths;
  /// Its volume over the product of its lengths.
  double shape = 1;
  double solids = 0;
};

TestSpecimen specimen_of(const Scene& scene, const Packing& packing);

/// The scene, with room for the specimen to bulge.
Scene widened(Scene scene);

/// A stressed bed in a triaxial cell or an oedometer.
struct ConfinedTest : TestSpecimen {
  /// A servo stretches each side at the rate that would end these shares of its error in stress, at
  /// once and in each later round, if the grains only followed the cell.
  static constexpr double proportional_gain = 0.5;
  static constexpr double integral_gain = 0.1;

  /// Whether the sides keep their stress, or else their place.
  bool holds_sides = false;
  Vec3 stress;
  /// The contacts between grains bear a side's stress over its length less this.
  Vec3 wall_gap;
  /// Along one axis, if the grains only followed the cell.
  double modulus = 0;
  /// Of a round of the servo, which also gives a row of the curve. Sound crosses two grains in it.
  double round_time = 0;
  double strain_rate = 0;
  /// The rate is reached over this time, so that no shock runs through the specimen.
  double ramp_time = 0;
  /// The test ends at the first of these, along the axis.
  double final_strain = 0;
  double final_stress = 0;
};

ConfinedTest confined_test(LabTest test, const Scene& scene, const PackingReport& report);

/// A bonded bed between two smooth grips, which are its own ends.
struct UnconfinedTest : TestSpecimen {
  /// Of the cement: its strength over its Young's modulus, as in rock, and its normal over its
  /// shear stiffness.
  static constexpr double strength_share = 1e-3;
  static constexpr double stiffness_ratio = 2.5;
  /// Bonds are stiffer than contacts, so they take this share of the scene's time step.
  static constexpr double step_share = 0.5;
  /// The cement's breaking strain is reached while sound crosses the specimen so many times. Each
  /// crossing gives so many rows of the curve.
  static constexpr int crossings = 20;
  static constexpr int rows_per_crossing = 4;
  /// The test ends when the stress has fallen to this share of its peak, or at so many times that
  /// strain.
  static constexpr double residual_share = 0.5;
  static constexpr int most_breaking_strains = 15;

  /// Grains whose centres are beyond these are the grips.
  double low_grip = 0;
  double high_grip = 0;
};

UnconfinedTest unconfined_test(const Scene& scene, const Packing& packing);

}  // namespace grainpack
