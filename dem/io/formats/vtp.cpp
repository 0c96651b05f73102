#include <vtkCellArray.h>
#include <vtkDoubleArray.h>
#include <vtkFieldData.h>
#include <vtkIdTypeArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>
#include <vtkTypeUInt64Array.h>
#include <vtkXMLPolyDataWriter.h>

#include <cerrno>
#include <numeric>

#include "dem/io/formats/formats.hpp"
#include "dem/io/output_file.hpp"
#include "dem/io/summary.hpp"

namespace grainpack {
namespace {

template <class Array, class Value>
vtkSmartPointer<Array> point_array(const char* name, Index count, const Value& value) {
  auto array = vtkSmartPointer<Array>::New();
  array->SetName(name);
  array->SetNumberOfValues(count);
  for (Index i = 0; i < count; ++i) array->SetValue(i, value(i));
  return array;
}

vtkSmartPointer<vtkPolyData> poly_data(const Packing& packing) {
  const Index count = packing.count();
  const auto data = vtkSmartPointer<vtkPolyData>::New();
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  points->SetNumberOfPoints(count);
  for (Index i = 0; i < count; ++i) {
    const Vec3& centre = packing.grains[i].position;
    points->SetPoint(i, centre.x, centre.y, centre.z);
  }
  data->SetPoints(points);

  // Without a cell per grain, ParaView draws nothing.
  vtkNew<vtkCellArray> vertices;
  vertices->SetData(1, point_array<vtkIdTypeArray>(nullptr, count, [](Index i) { return i; }));
  data->SetVerts(vertices);

  const auto radius = [&](Index i) { return packing.grains[i].radius; };
  vtkPointData* arrays = data->GetPointData();
  arrays->AddArray(
      point_array<vtkTypeUInt64Array>("id", count, [&](Index i) { return packing.ids[i]; }));
  arrays->AddArray(point_array<vtkDoubleArray>("radius", count, radius));
  // The active scalar, because a sphere glyph has diameter 1.
  arrays->SetScalars(
      point_array<vtkDoubleArray>("diameter", count, [&](Index i) { return 2 * radius(i); }));

  vtkNew<vtkStringArray> header;
  header->SetName("grainpack");
  header->InsertNextValue(header_json(packing));
  data->GetFieldData()->AddArray(header);
  return data;
}

}  // namespace

void write_vtp(const std::filesystem::path& path, const Document& document) {
  write_file(path, [&](const std::filesystem::path& temporary) {
    // Failures are reported below, in our own words.
    vtkObject::GlobalWarningDisplayOff();
    vtkNew<vtkXMLPolyDataWriter> writer;
    writer->SetInputData(poly_data(document.packing));
    writer->SetFileName(temporary.c_str());
    // Random coordinates hardly compress, and raw bytes are written ten times faster.
    writer->SetCompressorTypeToNone();
    writer->EncodeAppendedDataOff();
    writer->SetHeaderTypeToUInt64();
    errno = 0;
    if (writer->Write() == 0 || writer->GetErrorCode() != 0) {
      throw std::system_error(errno != 0 ? errno : EIO, std::generic_category());
    }
  });
}

}  // namespace grainpack
