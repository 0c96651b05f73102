// Writes names beside the points of a chart so that they do not cover each other.
#pragma once

#include <string>
#include <vector>

namespace meparalel::svg {

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

/// A dot on the chart. One with no text only keeps labels off itself.
struct Labelled {
  double x = 0;
  double y = 0;
  std::string text;
  double radius = 3;
};

struct PointLabels {
  std::string markup;
  /// The texts of the numbers from 1, for the dots that have numbers.
  std::vector<std::string> key;
};

/// Each text goes to the nearest free place in the frame, with a line to its dot if that is far.
/// One that finds no place gives way to a number, and all do if many find none. A number that finds
/// none is left out.
PointLabels point_labels(const std::vector<Labelled>& points, const Box& frame);

}  // namespace meparalel::svg
