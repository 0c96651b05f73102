// The range and the ticks of a plot's axis.
#pragma once

#include <string>
#include <vector>

namespace meparalel {

enum class Scale { linear, log };

struct Axis {
  std::string label;
  Scale scale = Scale::linear;
  /// Values that the axis reaches even if the data do not, such as 0 or 100.
  std::vector<double> includes;
  /// Rising values for the ticks, in place of round ones, such as the counts of a ladder.
  std::vector<double> marks;

  /// False for what is not finite, or has no logarithm on a log axis.
  bool can_show(double value) const;
};

struct Tick {
  double value = 0;
  /// Empty for a minor tick.
  std::string label;
};

/// Rising round values, of which the first and the last enclose all that the axis can show.
/// There are at least two.
std::vector<Tick> ticks(const Axis& axis, std::vector<double> values);

}  // namespace meparalel
