#include "dem/geometry/container.hpp"
#include "dem/model/errors.hpp"

namespace grainpack {
namespace {

void build_box(Container& container, std::span<const double> lengths) {
  for (int axis = 0; axis < container.dim(); ++axis) container.bounds.high[axis] = lengths[axis];
}

void build_cylinder(Container& container, std::span<const double> lengths) {
  if (container.dim() == 2) throw InputError("a cylinder is 3D; --sphere D gives a disc");
  if (lengths.size() != 2) throw InputError("give the diameter and the height, D,H");
  container.bounds.low = {-lengths[0] / 2, -lengths[0] / 2, 0};
  container.bounds.high = {lengths[0] / 2, lengths[0] / 2, lengths[1]};
}

void build_annulus(Container& container, std::span<const double> lengths) {
  if (std::ssize(lengths) != container.dim()) {
    throw InputError(container.dim() == 3 ? "give the two diameters and the height, OUTER,INNER,H"
                                          : "in 2D, give the two diameters, OUTER,INNER");
  }
  if (lengths[1] >= lengths[0])
    throw InputError("the outer diameter comes first, and is the larger");
  container.bounds.low = {-lengths[0] / 2, -lengths[0] / 2, 0};
  container.bounds.high = {lengths[0] / 2, lengths[0] / 2, container.dim() == 3 ? lengths[2] : 0};
  container.core_diameter = lengths[1];
}

void build_sphere(Container& container, std::span<const double> lengths) {
  container.bounds.high = lengths[0] / 2 * Vec3{1, 1, container.dim() == 3 ? 1.0 : 0.0};
  container.bounds.low = Vec3{} - container.bounds.high;
}

constexpr ContainerKind kinds[]{
    {"box", "X,Y[,Z]", "A walled box from the origin; the last length may be auto", build_box},
    {"cylinder", "D,H", "On the z axis from z = 0; H may be auto", build_cylinder, 2},
    {"annulus", "OUTER,INNER,H", "Between two cylinders of these diameters; H may be auto",
     build_annulus, 2, false, true},
    {"sphere", "D", "About the origin; a disc in 2D", build_sphere, 3},
    {"mesh", "FILE",
     "An STL, OBJ or PLY surface, whose cavity is filled; repeat it for further parts", nullptr, 0,
     true},
};

}  // namespace

std::span<const ContainerKind> container_kinds() { return kinds; }

const ContainerKind* find_container_kind(std::string_view name) {
  const auto* found = std::ranges::find(kinds, name, &ContainerKind::name);
  return found != std::end(kinds) ? found : nullptr;
}

}  // namespace grainpack
