#include "dem/io/packing_outputs.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkIntArray.h>
#include <vtkTypeUInt64Array.h>
#include <vtkUnsignedCharArray.h>

#include "dem/geometry/container.hpp"
#include "dem/io/flow/flow_files.hpp"
#include "dem/io/formats/vtk_data.hpp"
#include "dem/measure/body_contacts.hpp"
#include "dem/measure/loaded_contacts.hpp"
#include "dem/mesh/cavity.hpp"
#include "lm_optimizer/platform/files.hpp"

namespace grainpack {
namespace {

std::vector<TouchingPair> contacts_of(const PackingReport& report) {
  return list_contacts(report.packing, report.statistics.contact_gap, report.threads);
}

bool on_periodic_face(const Triangle& triangle, const Domain& bounds) {
  for (int axis = 0; axis < bounds.dim; ++axis) {
    if (bounds.periodic[axis] && triangle.a[axis] == triangle.b[axis] &&
        triangle.a[axis] == triangle.c[axis]) {
      return true;
    }
  }
  return false;
}

void write_with_version(const std::filesystem::path& path, vtkPolyData* data) {
  constexpr int format = 1;
  data->GetFieldData()->AddArray(
      make_array<vtkIntArray>("grainpack_format", 1, [](Index) { return format; }));
  write_xml(path, data);
}

}  // namespace

void write_surface_vtp(const std::filesystem::path& path, const PackingReport& report) {
  const Container& container = report.packing.container;
  std::vector<Triangle> triangles = boundary(container);
  std::vector<int> obstacles(triangles.size());
  for (const std::vector<Triangle>& surface : obstacle_surfaces(container)) {
    triangles.insert(triangles.end(), surface.begin(), surface.end());
    obstacles.resize(triangles.size(), obstacles.back() + 1);
  }
  const Index count = std::ssize(triangles);
  vtkNew<vtkPolyData> data;
  data->SetPoints(
      make_points(3 * count, [&](Index i) { return triangles[i / 3][static_cast<int>(i % 3)]; }));
  data->SetPolys(consecutive_cells(count, 3));
  data->GetCellData()->AddArray(make_array<vtkUnsignedCharArray>("periodic", count, [&](Index i) {
    return obstacles[i] == 0 && on_periodic_face(triangles[i], container.bounds);
  }));
  if (container.has_caps()) {
    data->GetCellData()->AddArray(make_array<vtkIntArray>("opening", count, [&](Index i) {
      return obstacles[i] == 0 ? container.cavity->openings[i] : 0;
    }));
  }
  if (container.obstacles) {
    data->GetCellData()->AddArray(
        make_array<vtkIntArray>("obstacle", count, [&](Index i) { return obstacles[i]; }));
  }
  write_with_version(path, data);
}

void write_surface_stl(const std::filesystem::path& path, const PackingReport& report) {
  write_patches_stl(path, patches_of(report));
}

void write_contact_network(const std::filesystem::path& path, const PackingReport& report) {
  const Packing& packing = report.packing;
  const std::vector<TouchingPair> contacts = contacts_of(report);
  const Index count = std::ssize(contacts);
  vtkNew<vtkPolyData> data;
  data->SetPoints(make_points(2 * count, [&](Index end) {
    const TouchingPair& contact = contacts[end / 2];
    const Vec3 start = packing.grains[contact.first].position;
    return end % 2 == 0 ? start : start + contact.branch;
  }));
  data->SetLines(consecutive_cells(count, 2));
  vtkCellData& arrays = *data->GetCellData();
  arrays.SetScalars(
      make_array<vtkDoubleArray>("gap", count, [&](Index k) { return contacts[k].gap; }));
  if (traits(packing.state).bears_load) {
    arrays.AddArray(make_array<vtkDoubleArray>("force", count, [&](Index k) {
      return contact_force(packing, report.material, contacts[k]);
    }));
  }
  if (packing.has_friction) {
    const auto forces = make_array<vtkDoubleArray>("tangential_force", 3 * count, [&](Index i) {
      return tangential_force(packing, report.material, contacts[i / 3])[static_cast<int>(i % 3)];
    });
    forces->SetNumberOfComponents(3);
    arrays.AddArray(forces);
  }
  arrays.AddArray(make_array<vtkTypeUInt64Array>(
      "id1", count, [&](Index k) { return packing.ids[contacts[k].first]; }));
  arrays.AddArray(make_array<vtkTypeUInt64Array>(
      "id2", count, [&](Index k) { return packing.ids[contacts[k].second]; }));
  write_with_version(path, data);
}

void write_bonds(const std::filesystem::path& path, const PackingReport& report) {
  const std::vector<std::uint64_t>& ids = report.packing.ids;
  const std::vector<TouchingPair> contacts = contacts_of(report);
  lm::write_stream(path, [&](std::ostream& out) {
    const bool loaded = traits(report.packing.state).bears_load;
    out << "id1,id2,gap,distance,nx,ny,nz" << (loaded ? ",force" : "")
        << (report.packing.has_friction ? ",tx,ty,tz\n" : "\n");
    for (const TouchingPair& contact : contacts) {
      const Vec3 normal = contact_normal(report.packing, contact);
      out << fmt::format("{},{},{},{},{},{},{}", ids[contact.first], ids[contact.second],
                         contact.gap, norm(contact.branch), normal.x, normal.y, normal.z);
      if (loaded)
        out << fmt::format(",{}", contact_force(report.packing, report.material, contact));
      if (report.packing.has_friction) {
        const Vec3 force = tangential_force(report.packing, report.material, contact);
        out << fmt::format(",{},{},{}", force.x, force.y, force.z);
      }
      out << '\n';
    }
  });
}

}  // namespace grainpack
