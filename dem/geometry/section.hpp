// The exact area of a plane figure whose edges are straight lines and circles.
#pragma once

#include <vector>

#include "dem/model/vec3.hpp"

namespace grainpack {

/// What lies inside some regions of the plane, and outside all others. Only x and y count.
class Section {
 public:
  /// The figure lies between these x.
  Section(double left, double right) : left_(left), right_(right) {}

  /// The edges that are added next bound a new region, by the even-odd rule.
  void begin_region(bool is_kept) { is_kept_.push_back(is_kept); }
  void add_line(Vec3 from, Vec3 to);
  void add_circle(Vec3 centre, double radius);

  /// Between two x at which edges begin, end or cross, the edges keep their order, and the area
  /// under each is known in closed form.
  double area() const;

 private:
  /// A line through (x, y), or half a circle about it.
  struct Edge {
    double from;
    double to;
    double x;
    double y;
    double slope;
    /// 0 for a line, and negative for a lower half.
    double radius;
    std::size_t region;

    double area_under(double left, double right) const;
  };

  void add(Edge edge);
  std::vector<double> strip_ends() const;

  double left_;
  double right_;
  std::vector<bool> is_kept_;
  /// In the order of their regions.
  std::vector<Edge> edges_;
};

}  // namespace grainpack
