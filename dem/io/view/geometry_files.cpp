#include "dem/io/view/geometry_files.hpp"

#include <fmt/format.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkTypeUInt64Array.h>
#include <vtkUnsignedCharArray.h>

#include "dem/io/formats/vtk_data.hpp"
#include "dem/io/output_file.hpp"
#include "dem/io/view/boundary.hpp"
#include "dem/measure/contacts.hpp"

namespace grainpack {
namespace {

std::vector<Contact> contacts_of(const Document& document) {
  return list_contacts(document.packing, document.statistics.contact_gap, document.threads);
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

}  // namespace

void write_surface_vtp(const std::filesystem::path& path, const Document& document) {
  const Container& container = document.packing.container;
  const std::vector<Triangle> triangles = boundary(container);
  const Index count = std::ssize(triangles);
  vtkNew<vtkPolyData> data;
  data->SetPoints(
      make_points(3 * count, [&](Index i) { return triangles[i / 3][static_cast<int>(i % 3)]; }));
  data->SetPolys(consecutive_cells(count, 3));
  data->GetCellData()->AddArray(make_array<vtkUnsignedCharArray>("periodic", count, [&](Index i) {
    return on_periodic_face(triangles[i], container.bounds);
  }));
  write_xml(path, data);
}

void write_surface_stl(const std::filesystem::path& path, const Document& document) {
  // As text, which keeps every digit, so that no wall is rounded into a grain.
  write_stream(path, [&](std::ostream& out) {
    const auto words = [](Vec3 v) { return fmt::format("{} {} {}", v.x, v.y, v.z); };
    out << "solid container\n";
    for (const Triangle& t : boundary(document.packing.container)) {
      out << fmt::format(
          "facet normal {}\nouter loop\nvertex {}\nvertex {}\nvertex {}\nendloop\nendfacet\n",
          words(normalized(area_vector(t))), words(t.a), words(t.b), words(t.c));
    }
    out << "endsolid container\n";
  });
}

void write_contact_network(const std::filesystem::path& path, const Document& document) {
  const Packing& packing = document.packing;
  const std::vector<Contact> contacts = contacts_of(document);
  const Index count = std::ssize(contacts);
  vtkNew<vtkPolyData> data;
  data->SetPoints(make_points(2 * count, [&](Index end) {
    const Contact& contact = contacts[end / 2];
    const Vec3 start = packing.grains[contact.first].position;
    return end % 2 == 0 ? start : start + contact.branch;
  }));
  data->SetLines(consecutive_cells(count, 2));
  vtkCellData& arrays = *data->GetCellData();
  arrays.SetScalars(
      make_array<vtkDoubleArray>("gap", count, [&](Index k) { return contacts[k].gap; }));
  arrays.AddArray(make_array<vtkTypeUInt64Array>(
      "id1", count, [&](Index k) { return packing.ids[contacts[k].first]; }));
  arrays.AddArray(make_array<vtkTypeUInt64Array>(
      "id2", count, [&](Index k) { return packing.ids[contacts[k].second]; }));
  write_xml(path, data);
}

void write_bonds(const std::filesystem::path& path, const Document& document) {
  const std::vector<std::uint64_t>& ids = document.packing.ids;
  const std::vector<Contact> contacts = contacts_of(document);
  write_stream(path, [&](std::ostream& out) {
    out << "id1,id2,gap,distance,nx,ny,nz\n";
    for (const Contact& contact : contacts) {
      const Vec3 normal = contact.normal();
      out << fmt::format("{},{},{},{},{},{},{}\n", ids[contact.first], ids[contact.second],
                         contact.gap, norm(contact.branch), normal.x, normal.y, normal.z);
    }
  });
}

}  // namespace grainpack
