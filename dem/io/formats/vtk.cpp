// Writes .vtp, .vtu and legacy .vtk, which all hold the same arrays.
#include <vtkCellArray.h>
#include <vtkFieldData.h>
#include <vtkFloatArray.h>
#include <vtkIntArray.h>
#include <vtkPointData.h>
#include <vtkStringArray.h>
#include <vtkTypeUInt64Array.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include "dem/io/formats/formats.hpp"
#include "dem/io/formats/header.hpp"
#include "dem/io/formats/vtk_data.hpp"
#include "dem/job/whole_bed.hpp"
#include "dem/measure/size_classes.hpp"
#include "dem/mesh/cavity.hpp"
#include "dem/shape/calipers.hpp"

namespace grainpack {
namespace {

void add_body_arrays(const Packing& packing, vtkPointData& arrays) {
  const Index count = packing.count();
  if (packing.has_clumps()) {
    arrays.AddArray(make_array<vtkTypeUInt64Array>(
        "body", count, [&](Index i) { return packing.bodies[packing.body_of[i]].id; }));
  }
  if (!packing.is_convex()) return;
  const auto orientations = make_array<vtkDoubleArray>("orientation", 4 * count, [&](Index i) {
    const Quaternion& q = packing.bodies[i / 4].orientation;
    return i % 4 == 0 ? q.w : q.v[static_cast<int>(i % 4) - 1];
  });
  orientations->SetNumberOfComponents(4);
  arrays.AddArray(orientations);
  // With these, ParaView's own sphere and box are ellipsoids and cubes.
  const GrainShape& shape = *packing.shapes.front();
  Vec3 lengths;
  for (int axis = 0; axis < 3; ++axis) lengths[axis] = extent_along(shape, unit_vector(axis));
  const auto scales = make_array<vtkDoubleArray>("scale", 3 * count, [&](Index i) {
    return packing.grains[i / 3].radius * lengths[static_cast<int>(i % 3)];
  });
  scales->SetNumberOfComponents(3);
  arrays.AddArray(scales);
}

void add_point_arrays(const PackingReport& report, vtkPointData& arrays) {
  const Packing& packing = report.packing;
  const Statistics& statistics = report.statistics;
  const Index count = packing.count();
  const int threads = report.threads;
  const auto radius = [&](Index i) { return packing.grains[i].radius; };
  arrays.AddArray(make_array<vtkTypeUInt64Array>(
      "id", count, [&](Index i) { return packing.ids[i]; }, threads));
  arrays.AddArray(make_array<vtkDoubleArray>("radius", count, radius, threads));
  // The active scalar, because a sphere glyph has diameter 1.
  arrays.SetScalars(make_array<vtkDoubleArray>(
      "diameter", count, [&](Index i) { return 2 * radius(i); }, threads));
  if (bed_has(packing, packing.species)) {
    arrays.AddArray(
        make_array<vtkIntArray>("species", count, [&](Index i) { return packing.species[i]; }));
  }
  if (bed_has(packing, packing.densities)) {
    arrays.AddArray(make_array<vtkDoubleArray>("density", count,
                                               [&](Index i) { return packing.densities[i]; }));
  }
  if (packing.fixed_rows > 0) {
    arrays.AddArray(make_array<vtkUnsignedCharArray>(
        "fixed", count, [&](Index i) { return i < packing.fixed_rows; }));
  }
  add_body_arrays(packing, arrays);
  arrays.AddArray(make_array<vtkIntArray>("size_class", count, SizeClasses(packing), threads));
  // The frames of a series are not measured.
  if (!bed_has(packing, statistics.contacts)) return;
  arrays.AddArray(make_array<vtkIntArray>(
      "contacts", count, [&](Index i) { return statistics.contacts[i]; }, threads));
  arrays.AddArray(make_array<vtkUnsignedCharArray>(
      "rattler", count, [&](Index i) { return statistics.rattlers[i]; }, threads));
}

void add_header_text(const std::string& json, vtkFieldData& fields) {
  vtkNew<vtkStringArray> header;
  header->SetName(header_array);
  header->InsertNextValue(json);
  fields.AddArray(header);
}

/// meshio, which reads .vtu but no polygonal data, refuses a file with a field of strings.
void add_header_bytes(const std::string& json, vtkFieldData& fields) {
  fields.AddArray(make_array<vtkUnsignedCharArray>(header_array, std::ssize(json),
                                                   [&](Index i) { return json[i]; }));
}

void add_walls(const PackingReport& report, vtkFieldData& fields) {
  const Cavity* cavity = report.packing.container.cavity.get();
  if (cavity == nullptr) return;
  const auto walls = make_array<vtkDoubleArray>(
      walls_array, numbers_per_wall * std::ssize(cavity->walls), [&](Index i) -> double {
        const Index wall = i / numbers_per_wall;
        const int part = static_cast<int>(i % numbers_per_wall);
        return part < 9 ? cavity->walls[wall][part / 3][part % 3] : cavity->two_sided[wall];
      });
  walls->SetNumberOfComponents(numbers_per_wall);
  fields.AddArray(walls);
  if (cavity->openings.empty()) return;
  fields.AddArray(make_array<vtkIntArray>(openings_array, std::ssize(cavity->openings),
                                          [&](Index i) { return cavity->openings[i]; }));
}

template <class List, class IdOf>
void add_traction_list(const List& tractions, const IdOf& id_of, vtkFieldData& fields) {
  const auto ids =
      make_array<vtkTypeUInt64Array>(traction_ids_array, 2 * std::ssize(tractions), [&](Index i) {
        return id_of(i % 2 == 0 ? tractions[i / 2].first : tractions[i / 2].second);
      });
  ids->SetNumberOfComponents(2);
  fields.AddArray(ids);
  const auto values = make_array<vtkFloatArray>(
      tractions_array, numbers_per_traction * std::ssize(tractions), [&](Index i) {
        const auto& traction = tractions[i / numbers_per_traction];
        return (i % numbers_per_traction < 3 ? traction.normal : traction.share)[i % 3];
      });
  values->SetNumberOfComponents(numbers_per_traction);
  fields.AddArray(values);
}

void add_tractions(const Packing& packing, vtkFieldData& fields) {
  if (!packing.tractions.empty())
    add_traction_list(packing.tractions, [&](Index row) { return packing.ids[row]; }, fields);
  if (!packing.part || !bed_has(packing, packing.part->tractions)) return;
  // The second grain may be another process's, but the ids of a shared bed count up with its rows.
  const std::vector<std::uint64_t>& ids = packing.ids;
  LM_EXPECT(ids.empty() || ids.back() - ids.front() + 1 == ids.size());
  add_traction_list(
      packing.part->tractions,
      [&](Index row) { return ids.front() + (row - packing.part->first_row); }, fields);
}

template <class Data>
vtkSmartPointer<Data> grain_data(const PackingReport& report) {
  const Packing& packing = report.packing;
  auto data = vtkSmartPointer<Data>::New();
  data->SetPoints(make_points(
      packing.count(), [&](Index i) { return packing.grains[i].position; }, report.threads));
  // Without a cell per grain, ParaView draws nothing.
  if constexpr (std::is_same_v<Data, vtkPolyData>) {
    data->SetVerts(consecutive_cells(packing.count(), 1, report.threads));
    add_header_text(header_json(report), *data->GetFieldData());
  } else {
    data->SetCells(VTK_VERTEX, consecutive_cells(packing.count(), 1, report.threads));
    add_header_bytes(header_json(report), *data->GetFieldData());
  }
  add_point_arrays(report, *data->GetPointData());
  add_walls(report, *data->GetFieldData());
  add_tractions(packing, *data->GetFieldData());
  return data;
}

}  // namespace

vtkSmartPointer<vtkPolyData> grain_polydata(const PackingReport& report) {
  return grain_data<vtkPolyData>(report);
}

void write_vtp(const std::filesystem::path& path, const PackingReport& report) {
  const vtkSmartPointer<vtkPolyData> data = grain_polydata(report);
  if (report.packing.part) return write_xml_together(path, *data, *report.packing.part);
  write_xml(path, data, report.threads);
}

void write_vtu(const std::filesystem::path& path, const PackingReport& report) {
  write_xml(path, grain_data<vtkUnstructuredGrid>(report), report.threads);
}

void write_legacy_vtk(const std::filesystem::path& path, const PackingReport& report) {
  write_legacy(path, grain_polydata(report));
}

}  // namespace grainpack
