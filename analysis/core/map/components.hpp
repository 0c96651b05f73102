// Principal components of a table of observations.
#pragma once

#include <vector>

namespace meparalel {

/// Rows of one length.
using Matrix = std::vector<std::vector<double>>;

struct Component {
  /// Its share of the table's variance.
  double share = 0;
  /// A unit vector with a weight for each column. The greatest weight is positive.
  std::vector<double> weights;
  /// Each row's place along it, from the mean.
  std::vector<double> scores;
};

/// Those with any variance, the greatest first. Columns are centred and not scaled. A value that is
/// not finite counts as its column's mean, and so pulls its row nowhere.
std::vector<Component> principal_components(Matrix rows);

}  // namespace meparalel
