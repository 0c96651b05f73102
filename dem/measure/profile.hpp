#pragma once

#include <vector>

namespace grainpack {

/// A quantity in bins along a length. Bins that nothing fell into are left out.
struct Profile {
  double bin_width = 0;
  /// The middle of each bin.
  std::vector<double> at;
  std::vector<double> values;

  void add(double middle, double value) {
    at.push_back(middle);
    values.push_back(value);
  }
};

}  // namespace grainpack
