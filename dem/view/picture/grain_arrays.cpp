#include "dem/view/picture/grain_arrays.hpp"

#include "dem/contact/friction.hpp"
#include "dem/job/bodies.hpp"
#include "dem/measure/loaded_contacts.hpp"
#include "dem/measure/size_classes.hpp"
#include "dem/mesh/triangle.hpp"
#include "dem/shape/calipers.hpp"

namespace grainpack {
namespace {

using RowValues = std::vector<double>;

template <class Value>
RowValues for_rows(const Packing& packing, const Value& value) {
  RowValues values(packing.count());
  for (Index row = 0; row < packing.count(); ++row) values[row] = static_cast<double>(value(row));
  return values;
}

template <auto value>
RowValues row_array(const PackingReport& report) {
  return for_rows(report.packing, [&](Index row) { return value(report, row); });
}

template <int times>
double radius_times(const PackingReport& report, Index row) {
  return times * report.packing.whole(report.packing.body_place(row)).radius;
}

template <int axis>
double centroid_along(const PackingReport& report, Index row) {
  return report.packing.whole(report.packing.body_place(row)).position[axis];
}

std::uint64_t row_id(const PackingReport& report, Index row) { return report.packing.ids[row]; }
Index row_body(const PackingReport& report, Index row) { return report.packing.body_place(row); }
bool row_is_fixed(const PackingReport& report, Index row) {
  return row < report.packing.fixed_rows;
}
int row_contacts(const PackingReport& report, Index row) {
  return report.statistics.contacts.at(row);
}
int row_rattles(const PackingReport& report, Index row) {
  return report.statistics.rattlers.at(row);
}
std::uint32_t row_species(const PackingReport& report, Index row) {
  return report.packing.species_of(row);
}

double row_density(const PackingReport& report, Index row) {
  return report.packing.density_of(row, report.packing.material_of(row, report.material));
}

/// In degrees, between a body's own axis and the vertical.
double row_tilt(const PackingReport& report, Index row) {
  const Packing& packing = report.packing;
  const Body& body = packing.bodies[packing.body_place(row)];
  const Vec3 axis = rotate(body.orientation, packing.shape_of(body).axis);
  return std::acos(std::min(std::abs(axis[packing.container.up]), 1.0)) * 180 / std::numbers::pi;
}

RowValues size_class_values(const PackingReport& report) {
  return for_rows(report.packing, SizeClasses(report.packing));
}

RowValues longest_scales(const PackingReport& report) {
  double longest = 0;
  for (int axis = 0; axis < report.packing.container.dim(); ++axis)
    longest = std::max(longest, extent_along(*report.packing.shapes.front(), unit_vector(axis)));
  return for_rows(report.packing,
                  [&](Index row) { return longest * radius_times<1>(report, row); });
}

/// Calls `add(body's value, row, contact, sense)` for each end of each loaded contact.
template <class Add>
RowValues over_contacts(const PackingReport& report, const Add& add) {
  const Packing& packing = report.packing;
  std::vector<double> of_body(packing.body_count());
  for (const LoadedContact& contact : loaded_contacts(packing, report.material, report.threads)) {
    add(of_body[packing.body_place(contact.first)], contact.first, contact, 1);
    if (!contact.at_wall)
      add(of_body[packing.body_place(contact.second)], contact.second, contact, -1);
  }
  return for_rows(packing, [&](Index row) { return of_body[packing.body_place(row)]; });
}

RowValues largest_forces(const PackingReport& report) {
  return over_contacts(report, [](double& most, Index, const LoadedContact& contact, double) {
    most = std::max(most, contact.push);
  });
}

/// The trace of the sum of force times lever arm, over the dimensions and the body's own volume.
RowValues mean_grain_stresses(const PackingReport& report) {
  const Packing& packing = report.packing;
  const int dim = packing.container.dim();
  const double metres = packing.unit.metres();
  return over_contacts(
      report, [&](double& sum, Index row, const LoadedContact& contact, double sense) {
        const double radius = packing.grains[row].radius;
        const Vec3 arm =
            arm_of(packing, row) - sense * lever_arm(radius, contact.overlap) * contact.normal;
        sum -= sense * metres * dot(arm, contact.force()) /
               (dim * grain_volume(metres * radius_times<2>(report, row), dim));
      });
}

}  // namespace

std::span<const GrainArray> grain_arrays() {
  using Kind = ArrayKind;
  using Needs = ArrayNeeds;
  static constexpr std::array<GrainArray, 17> table{{
      {"diameter", "Diameter", Kind::size, Needs::nothing, row_array<radius_times<2>>},
      {"radius", "Radius", Kind::size, Needs::nothing, row_array<radius_times<1>>},
      {"size_class", "Size class", Kind::count, Needs::nothing, size_class_values},
      {"id", "Id", Kind::count, Needs::nothing, row_array<row_id>},
      {"contacts", "Contacts", Kind::count, Needs::nothing, row_array<row_contacts>},
      {"rattler", "Rattler", Kind::flag, Needs::nothing, row_array<row_rattles>, "Held"},
      {"x", "x", Kind::length, Needs::nothing, row_array<centroid_along<0>>},
      {"y", "y", Kind::length, Needs::nothing, row_array<centroid_along<1>>},
      {"z", "z", Kind::length, Needs::third_axis, row_array<centroid_along<2>>},
      {"species", "Species", Kind::species, Needs::species, row_array<row_species>},
      {"density", "Density", Kind::number, Needs::densities, row_array<row_density>, "kg/m³"},
      {"fixed", "Fixed", Kind::flag, Needs::fixed, row_array<row_is_fixed>, "Free"},
      {"body", "Body", Kind::label, Needs::bodies, row_array<row_body>},
      {"orientation", "Tilt from the vertical", Kind::number, Needs::bodies, row_array<row_tilt>,
       "°"},
      {"scale", "Length", Kind::size, Needs::convex, longest_scales},
      {"force", "Largest normal force", Kind::number, Needs::load, largest_forces, "N"},
      {"stress", "Mean stress", Kind::number, Needs::load, mean_grain_stresses, "Pa"},
  }};
  return table;
}

const GrainArray* find_grain_array(std::string_view name) {
  const auto found = std::ranges::find(grain_arrays(), name, &GrainArray::name);
  return found == grain_arrays().end() ? nullptr : &*found;
}

bool has_contact_forces(const PackingReport& report) {
  return !report.packing.is_convex() && (traits(report.packing.state).bears_load ||
                                         (report.source && report.source->has_given_modulus));
}

}  // namespace grainpack
